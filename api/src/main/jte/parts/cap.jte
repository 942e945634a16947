@import dev.shortlist.campaign.definition.ContactCap
@import dev.shortlist.console.Display
@param ContactCap cap
<div class="grid">
  @template.parts.field(label = "Most contacts", name = "contact_cap.contacts", value = cap == null ? "" : Display.text(cap.contacts()))
  @template.parts.field(label = "Cap period in days", name = "contact_cap.days", value = cap == null ? "" : Display.text(cap.days()))
</div>
