@import com.fasterxml.jackson.databind.JsonNode
@import dev.shortlist.console.Display
@param JsonNode json
@template.parts.warnings(json = json)
<p class="muted">
  Source ${Display.text(json, "outcomes/source")} had ${Display.count(json, "outcomes/rows")} rows for ${Display.count(json, "outcomes/keys")} keys.
  @if(json.at("/outcomes/unmatched").asLong() > 0)
    ${Display.count(json, "outcomes/unmatched")} of those match nobody here, such as ${String.join(" and ", Display.texts(json.at("/outcomes/unmatched_examples")))}.
  @endif
  @if(json.at("/outcomes/rows_without_key").asLong() > 0)
    ${Display.count(json, "outcomes/rows_without_key")} rows have no key.
  @endif
</p>
