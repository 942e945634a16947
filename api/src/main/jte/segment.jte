@import com.fasterxml.jackson.databind.JsonNode
@import dev.shortlist.console.Display
@import dev.shortlist.console.PageContext
@import java.util.List
@param PageContext view
@param JsonNode json
!{var name = Display.text(json, "name"); var source = Display.text(json, "source");}
@template.parts.layout(view = view, title = "Segment " + name, section = "Segments", body = @`
  <p class="lead">The rows of <a href="/sources/${source}">${source}</a>@if(json.has("where")) where <code>${Display.text(json, "where")}</code>@endif.</p>
  @template.parts.start(segments = List.of(name), models = Display.names(json.path("models")))
  <div hx-get="/sources/${source}/sample?segment=${name}" hx-trigger="load" hx-disinherit="*"><p aria-busy="true">Reading its source</p></div>
`)
