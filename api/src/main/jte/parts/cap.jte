@import dev.shortlist.campaign.definition.ContactCap
@import dev.shortlist.console.Display
@param String row
@param ContactCap cap = null
<fieldset data-row="${row}" class="rule">
  <div class="grid">
    @template.parts.field(label = "Most contacts", name = row + ".contacts", value = cap == null ? "" : Display.text(cap.contacts()))
    @template.parts.field(label = "Cap period in days", name = row + ".days", value = cap == null ? "" : Display.text(cap.days()))
    @template.parts.channel(label = "Capped channel", name = row + ".channel", value = cap == null ? null : cap.channel(), none = "all together")
  </div>
  <button type="button" class="plain" data-remove>Remove this cap</button>
</fieldset>
