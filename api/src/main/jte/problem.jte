@import com.fasterxml.jackson.databind.JsonNode
@import dev.shortlist.console.Display
@import dev.shortlist.console.PageContext
@param PageContext view
@param JsonNode json
@template.parts.layout(view = view, title = json.path("status").asInt() == 404 ? "Not found" : "That did not work", body = @`
  @for(String error : Display.texts(json.path("errors")))<p class="error">${error}</p>@endfor
  <p><a href="/runs">Back to the runs</a></p>
`)
