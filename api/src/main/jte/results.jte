@import dev.shortlist.campaign.measure.Evaluation
@import dev.shortlist.campaign.measure.HoldoutReport
@import dev.shortlist.campaign.measure.Measurements
@import dev.shortlist.campaign.measure.Report
@import dev.shortlist.console.Choices
@import dev.shortlist.console.Display
@import dev.shortlist.console.PageContext
@import java.util.List
@param PageContext view
@param List<Measurements.Stored<Evaluation>> evaluations
@param List<Measurements.Stored<Report>> reports
@param List<Measurements.Stored<HoldoutReport>> holdoutReports
@param Choices choices
@template.parts.layout(view = view, title = "Results", section = "Results", body = @`
  <article>
    <h2>Reports: did a campaign pay?</h2>
    @if(reports.isEmpty())
      <p class="empty">@if(view.may().report().isGranted())There are none yet. Upload the purchases as <a href="/sources">a source</a>, then open <a href="/campaigns">a release</a> and report on it.@else There are none that your role may read.@endif</p>
    @else
      @template.parts.reports(reports = reports)
    @endif
  </article>
  <article>
    <h2>Evaluations: how deep to mail?</h2>
    @if(evaluations.isEmpty())
      <p class="empty">${view.may().report().isGranted() ? "There are none yet." : "There are none that your role may read."} Open <a href="/runs">a run</a> and compare it with known outcomes.</p>
    @else
      @template.parts.evaluations(evaluations = evaluations)
    @endif
  </article>
  <article>
    <h2>Holdout reports: did the whole programme pay?</h2>
    @if(holdoutReports.isEmpty())<p class="empty">${view.may().report().isGranted() ? "There are none yet. They need a holdout, which an admin sets in the settings." : "There are none that your role may read."}</p>@endif
    @for(var each : holdoutReports)
      <p><a href="/holdout_reports/${each.id()}">Holdout report ${each.id()}</a>: ${each.found().segment()}, from ${Display.text(each.found().period().from())} to ${Display.text(each.found().period().to())}.</p>
    @endfor
    @if(view.may().report().isGranted())
      <details>
        <summary>Compare a segment with its holdout</summary>
        <form hx-post="/holdout_reports">
          @template.parts.select(label = "Segment", name = "segment", choices = choices.segments())
          @template.parts.outcomeFields(sources = choices.sources(), period = @`
            @template.parts.field(label = "From", name = "from", type = "date", required = true)
            @template.parts.field(label = "To", name = "to", type = "date", required = true)
          `)
          <p class="actions"><button>Report</button></p>
        </form>
      </details>
    @endif
  </article>
  @template.parts.pager(view = view, shown = Math.max(holdoutReports.size(), Math.max(reports.size(), evaluations.size())))
`)
