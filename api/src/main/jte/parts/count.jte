@import com.fasterxml.jackson.databind.JsonNode
@import dev.shortlist.console.Show
@param JsonNode json
<p class="answer">
  ${Show.count(json, "matched")} @if(json.path("matched").asLong() == 1)row matches.@else rows match.@endif
  @if(json.path("unreadable").asLong() > 0)A run would reject ${Show.count(json, "unreadable")} more, which cannot be read.@endif
</p>
