@import dev.shortlist.campaign.measure.HoldoutReport
@import dev.shortlist.campaign.measure.Measurements
@import dev.shortlist.console.Display
@import dev.shortlist.console.PageContext
@import dev.shortlist.display.Arms
@import dev.shortlist.display.PayoffGrids
@param PageContext view
@param Measurements.Stored<HoldoutReport> stored
!{var report = stored.found();}
@template.parts.layout(view = view, title = "Holdout report " + stored.id(), section = "Results", body = @`
  <p class="lead">Segment ${report.segment()} beside its holdout, against ${report.outcomes().source()} from ${Display.text(report.period().from())} to ${Display.text(report.period().to())}. A response is @if(report.period().response() == null)any row@else a row where <code>${report.period().response()}</code>@endif, dated by <code>${report.period().dateColumn()}</code>.</p>
  @template.parts.arms(arms = Arms.of(report))
  @template.parts.payoff(payoff = report.payoff(), valueColumn = report.period().valueColumn())
  @if(!report.releases().isEmpty())<article><h2>The releases of the period</h2>@template.parts.grid(grid = PayoffGrids.releases(report.releases()))</article>@endif
  @template.parts.outcomes(outcomes = report.outcomes(), warnings = report.warnings())
  @if(view.may().removeResults().isGranted())@template.parts.remove(path = "/holdout_reports/" + stored.id(), what = "report")@endif
`)
