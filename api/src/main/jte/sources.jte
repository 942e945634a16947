@import com.fasterxml.jackson.databind.JsonNode
@import dev.shortlist.console.Show
@import dev.shortlist.console.Visit
@param Visit visit
@param JsonNode json
@template.parts.layout(visit = visit, title = "Sources", section = "Sources", body = @`
  <article>
    @if(json.isEmpty())
      <p class="empty">There are no sources yet. Upload a CSV file here, or have an admin point Shortlist at the warehouse.</p>
    @else
      <table>
        <thead><tr><th>Source</th><th>Key</th><th>Entity</th><th>Kind</th></tr></thead>
        <tbody>
        @for(JsonNode source : json)
          <tr><td><a href="/sources/${Show.text(source, "name")}">${Show.text(source, "name")}</a></td><td>${Show.text(source, "key")}</td><td>${Show.text(source, "entity")}</td><td>${source.has("upload") ? "uploaded file" : "defined by an admin"}</td></tr>
        @endfor
        </tbody>
      </table>
    @endif
  </article>
  @template.parts.pager(visit = visit, shown = json.size())
  <article><h2>Upload a file</h2>@template.parts.upload(action = "/sources", source = json.path("none"))</article>
`)
