@import com.fasterxml.jackson.databind.JsonNode
@import dev.shortlist.console.Display
@param JsonNode json
<dl class="facts">
  @template.parts.fact(label = "Score", value = Display.score(json, "score"))
  @template.parts.fact(label = "Rank", value = Display.count(json, "rank"))
  @template.parts.fact(label = "Percentile", value = Display.number(json, "percentile", "%.2f"))
  @for(var kept : json.path("kept").properties())
    @template.parts.fact(label = kept.getKey(), value = kept.getValue().asText(""))
  @endfor
</dl>
