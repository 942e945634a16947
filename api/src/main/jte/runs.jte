@import com.fasterxml.jackson.databind.JsonNode
@import dev.shortlist.console.Show
@import dev.shortlist.console.Visit
@param Visit visit
@param JsonNode json
@template.parts.layout(visit = visit, title = "Runs", section = "Runs", body = @`
  @template.parts.start(segments = Show.names(json.path("segments")), models = Show.names(json.path("models")))
  @if(!json.path("runs").isEmpty())
    <article>
      <table>
        <thead><tr><th>Run</th><th>Status</th><th>Segment</th><th>Model</th><th class="number">Scored</th><th class="number">Rejected</th><th>Read at</th></tr></thead>
        <tbody>
        @for(JsonNode run : json.path("runs"))
          <tr>
            <td><a href="/runs/${Show.text(run, "run")}">Run ${Show.text(run, "run")}</a></td>
            <td>@template.parts.status(status = Show.text(run, "status"))</td>
            <td>${Show.text(run, "segment")}@if(run.path("trial").asBoolean()) (trial)@endif</td><td>${Show.model(run)}</td>
            <td class="number">${Show.count(run, "rows/scored")}</td><td class="number">${Show.count(run, "rows/rejected")}</td><td>${Show.time(run, "as_of")}</td>
          </tr>
        @endfor
        </tbody>
      </table>
    </article>
  @endif
  @template.parts.pager(visit = visit, shown = json.path("runs").size())
`)
