@import com.fasterxml.jackson.databind.JsonNode
@import dev.shortlist.console.Show
@param JsonNode json
@for(String warning : Show.texts(json.path("warnings")))<p class="warning">${warning}</p>@endfor
