@import com.fasterxml.jackson.databind.JsonNode
@import dev.shortlist.console.Display
@import dev.shortlist.console.PageContext
@param PageContext view
@param JsonNode json
@template.parts.layout(view = view, title = "Segments", section = "Segments", body = @`
  @if(!json.path("segments").isEmpty())
    <article>
      <table>
        <thead><tr><th>Segment</th><th>Source</th><th>Filter</th></tr></thead>
        <tbody>
        @for(JsonNode segment : json.path("segments"))
          <tr><td><a href="/segments/${Display.text(segment, "name")}">${Display.text(segment, "name")}</a></td><td>${Display.text(segment, "source")}</td><td>${segment.has("where") ? Display.text(segment, "where") : "everyone"}</td></tr>
        @endfor
        </tbody>
      </table>
    </article>
  @endif
  @template.parts.pager(view = view, shown = json.path("segments").size())
  <article>
    <h2>Make a segment</h2>
    <p class="empty">A segment is a filter on a source. @if(json.path("sources").isEmpty())<a href="/sources">Upload a file</a> first.@else Open one to write it:@endif</p>
    <p class="actions">@for(String source : Display.names(json.path("sources")))<a href="/sources/${source}">${source}</a>@endfor</p>
  </article>
`)
