@import com.fasterxml.jackson.databind.JsonNode
@import dev.shortlist.access.Role
@import dev.shortlist.console.Show
@import dev.shortlist.console.Visit
@param Visit visit
@param JsonNode json
@template.parts.layout(visit = visit, title = "Sources", section = "Sources", body = @`
  <article>
    @if(json.isEmpty())
      <p class="empty">There are no sources yet. An analyst can upload a CSV file here, and an admin can point Shortlist at the warehouse.</p>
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
  @if(visit.may(Role.ANALYST))
    <article><h2>Upload a file</h2>@template.parts.upload(action = "/sources", source = json.path("none"))</article>
  @endif
`)
