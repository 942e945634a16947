@import com.fasterxml.jackson.databind.JsonNode
@import dev.shortlist.console.Show
@import dev.shortlist.console.Visit
@import java.util.List
@param Visit visit
@param JsonNode json
!{var name = Show.text(json, "name"); var source = Show.text(json, "source");}
@template.parts.layout(visit = visit, title = "Segment " + name, section = "Segments", body = @`
  <p class="lead">The rows of <a href="/sources/${source}">${source}</a>@if(json.has("where")) where <code>${Show.text(json, "where")}</code>@endif.</p>
  @template.parts.start(segments = List.of(name), models = Show.names(json.path("models")))
  <div hx-get="/sources/${source}/sample?segment=${name}" hx-trigger="load" hx-disinherit="*"><p aria-busy="true">Reading its source</p></div>
`)
