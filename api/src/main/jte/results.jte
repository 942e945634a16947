@import com.fasterxml.jackson.databind.JsonNode
@import dev.shortlist.console.PageContext
@param PageContext view
@param JsonNode json
@template.parts.layout(view = view, title = "Results", section = "Results", body = @`
  <article>
    <h2>Reports: did a campaign pay?</h2>
    @if(json.path("reports").isEmpty())
      <p class="empty">There are none yet. Upload the purchases as <a href="/sources">a source</a>, then open <a href="/campaigns">a release</a> and report on it.</p>
    @else
      @template.parts.reports(reports = json.path("reports"))
    @endif
  </article>
  <article>
    <h2>Evaluations: how deep to mail?</h2>
    @if(json.path("evaluations").isEmpty())
      <p class="empty">There are none yet. Open <a href="/runs">a run</a> and compare it with known outcomes.</p>
    @else
      @template.parts.evaluations(evaluations = json.path("evaluations"))
    @endif
  </article>
  @template.parts.pager(view = view, shown = Math.max(json.path("reports").size(), json.path("evaluations").size()))
`)
