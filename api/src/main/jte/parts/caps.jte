@import dev.shortlist.campaign.definition.ContactCap
@import java.util.List
@param List<ContactCap> caps
@template.parts.rows(add = "Add a cap", rows = @`
  @for(int i = 0; i < Math.max(1, caps.size()); i++)
    @template.parts.cap(row = "contact_cap." + i, cap = caps.isEmpty() ? null : caps.get(i))
  @endfor
`, blank = @`@template.parts.cap(row = "contact_cap.N")`)
