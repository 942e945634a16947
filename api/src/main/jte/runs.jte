@import com.fasterxml.jackson.databind.JsonNode
@import dev.shortlist.console.Display
@import dev.shortlist.console.PageContext
@param PageContext view
@param JsonNode json
@template.parts.layout(view = view, title = "Runs", section = "Runs", body = @`
  @template.parts.start(segments = Display.names(json.path("segments")), models = Display.names(json.path("models")))
  @if(!json.path("runs").isEmpty())
    <article>
      <table>
        <thead><tr><th>Run</th><th>Status</th><th>Segment</th><th>Model</th><th class="number">Scored</th><th class="number">Rejected</th><th>Read at</th></tr></thead>
        <tbody>
        @for(JsonNode run : json.path("runs"))
          <tr>
            <td><a href="/runs/${Display.text(run, "run")}">Run ${Display.text(run, "run")}</a></td>
            <td>@template.parts.status(status = Display.text(run, "status"))</td>
            <td>${Display.text(run, "segment")}@if(run.path("trial").asBoolean()) (trial)@endif</td><td>${Display.model(run)}</td>
            <td class="number">${Display.count(run, "rows/scored")}</td><td class="number">${Display.count(run, "rows/rejected")}</td><td>${Display.time(run, "as_of")}</td>
          </tr>
        @endfor
        </tbody>
      </table>
    </article>
  @endif
  @template.parts.pager(view = view, shown = json.path("runs").size())
`)
