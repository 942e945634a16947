@import com.fasterxml.jackson.databind.JsonNode
@import dev.shortlist.console.Display
@param JsonNode json
@for(String warning : Display.texts(json.path("warnings")))<p class="warning">${warning}</p>@endfor
