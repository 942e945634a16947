@import com.fasterxml.jackson.databind.JsonNode
@import dev.shortlist.access.Role
@import dev.shortlist.console.Display
@import dev.shortlist.console.PageContext
@param PageContext view
@param JsonNode json
@template.parts.layout(view = view, title = "Models", section = "Models", body = @`
  <article>
    @if(json.isEmpty())
      <p class="empty">There are no models yet. ${view.may(Role.MODELER) ? "Drop a PMML file below." : "Ask the model team to upload a PMML file."}</p>
    @else
      <table>
        <thead><tr><th>Model</th><th>Version in use</th><th>Ranks by</th><th>Engine</th><th>Added</th></tr></thead>
        <tbody>
        @for(JsonNode model : json)
          <tr><td><a href="/models/${Display.text(model, "name")}">${Display.text(model, "name")}</a></td><td>${Display.text(model, "version")}</td><td>${Display.text(model, "ranks_by")}</td><td>${Display.text(model, "engine")}</td><td>${Display.time(model, "added_at")}</td></tr>
        @endfor
        </tbody>
      </table>
    @endif
  </article>
  @template.parts.pager(view = view, shown = json.size())
  @if(view.may(Role.MODELER))
    <article><h2>Add a model</h2>@template.parts.addModel(name = "")</article>
  @endif
`)
