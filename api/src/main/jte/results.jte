@import dev.shortlist.campaign.measure.Evaluation
@import dev.shortlist.campaign.measure.Measurements
@import dev.shortlist.campaign.measure.Report
@import dev.shortlist.console.PageContext
@import java.util.List
@param PageContext view
@param List<Measurements.Stored<Evaluation>> evaluations
@param List<Measurements.Stored<Report>> reports
@template.parts.layout(view = view, title = "Results", section = "Results", body = @`
  <article>
    <h2>Reports: did a campaign pay?</h2>
    @if(reports.isEmpty())
      <p class="empty">There are none yet. Upload the purchases as <a href="/sources">a source</a>, then open <a href="/campaigns">a release</a> and report on it.</p>
    @else
      @template.parts.reports(reports = reports)
    @endif
  </article>
  <article>
    <h2>Evaluations: how deep to mail?</h2>
    @if(evaluations.isEmpty())
      <p class="empty">There are none yet. Open <a href="/runs">a run</a> and compare it with known outcomes.</p>
    @else
      @template.parts.evaluations(evaluations = evaluations)
    @endif
  </article>
  @template.parts.pager(view = view, shown = Math.max(reports.size(), evaluations.size()))
`)
