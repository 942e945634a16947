@import com.fasterxml.jackson.databind.JsonNode
@import dev.shortlist.console.Display
@param JsonNode json
<p class="answer">
  ${Display.count(json, "matched")} @if(json.path("matched").asLong() == 1)row matches.@else rows match.@endif
  @if(json.path("unreadable").asLong() > 0)A run would reject ${Display.count(json, "unreadable")} more, which cannot be read.@endif
</p>
