@import dev.shortlist.campaign.definition.Exclusion
@import java.util.List
@param String name = "exclude"
@param List<Exclusion> rules
@param List<String> segments
@param String add = "Add an exclusion"
@template.parts.rows(add = add, rows = @`
  @for(int i = 0; i < rules.size(); i++)
    @template.parts.exclusion(row = name + "." + i, rule = rules.get(i), segments = segments)
  @endfor
`, blank = @`
  @template.parts.exclusion(row = name + ".N", rule = new Exclusion("", null, null, null, null, null, null, false, false, null), segments = segments)
`)
