@import com.fasterxml.jackson.databind.JsonNode
@import dev.shortlist.console.Show
@param JsonNode json
@template.parts.warnings(json = json)
<p class="muted">
  Source ${Show.text(json, "outcomes/source")} had ${Show.count(json, "outcomes/rows")} rows for ${Show.count(json, "outcomes/keys")} keys.
  @if(json.at("/outcomes/unmatched").asLong() > 0)
    ${Show.count(json, "outcomes/unmatched")} of those match nobody here, such as ${String.join(" and ", Show.texts(json.at("/outcomes/unmatched_examples")))}.
  @endif
  @if(json.at("/outcomes/rows_without_key").asLong() > 0)
    ${Show.count(json, "outcomes/rows_without_key")} rows have no key.
  @endif
</p>
