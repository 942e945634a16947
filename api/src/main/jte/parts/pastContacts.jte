@import dev.shortlist.campaign.definition.Settings
@import dev.shortlist.console.Display
@import java.util.List
@param String row
@param List<String> sources
@param Settings.PastContacts past = new Settings.PastContacts("", "", null, false)
<fieldset data-row="${row}" class="rule">
  <div class="grid">
    @template.parts.select(label = "Source of contacts", name = row + ".source", choices = sources, value = past.source())
    @template.parts.field(label = "Its column of dates", name = row + ".date", value = past.date())
    @template.parts.field(label = "Its channel", name = row + ".channel", value = Display.text(past.channel()), hint = "Such as email, or the column that says")
  </div>
  @template.parts.check(label = "It may be empty", name = row + ".may_be_empty", checked = past.mayBeEmpty())
  <button type="button" class="plain" data-remove>Remove these contacts</button>
</fieldset>
