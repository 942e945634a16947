@import com.fasterxml.jackson.databind.JsonNode
@import dev.shortlist.console.Display
@import dev.shortlist.console.PageContext
@param PageContext view
@param JsonNode json
@template.parts.layout(view = view, title = "Sources", section = "Sources", body = @`
  <article>
    @if(json.isEmpty())
      <p class="empty">There are no sources yet. Upload a CSV file here, or have an admin point Shortlist at the warehouse.</p>
    @else
      <table>
        <thead><tr><th>Source</th><th>Key</th><th>Entity</th><th>Kind</th></tr></thead>
        <tbody>
        @for(JsonNode source : json)
          <tr><td><a href="/sources/${Display.text(source, "name")}">${Display.text(source, "name")}</a></td><td>${Display.text(source, "key")}</td><td>${Display.text(source, "entity")}</td><td>${source.has("upload") ? "uploaded file" : "defined by an admin"}</td></tr>
        @endfor
        </tbody>
      </table>
    @endif
  </article>
  @template.parts.pager(view = view, shown = json.size())
  <article><h2>Upload a file</h2>@template.parts.upload(action = "/sources", source = json.path("none"))</article>
`)
