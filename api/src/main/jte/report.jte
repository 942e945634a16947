@import dev.shortlist.campaign.measure.Measurements
@import dev.shortlist.campaign.measure.Report
@import dev.shortlist.console.Display
@import dev.shortlist.console.PageContext
@import dev.shortlist.display.Arms
@import dev.shortlist.display.OfferGrids
@param PageContext view
@param Measurements.Stored<Report> stored
!{var report = stored.found();}
@template.parts.layout(view = view, title = "Report " + stored.id(), section = "Results", body = @`
  <p class="lead"><a href="/releases/${report.release()}">Release ${report.release()}</a> of ${report.campaign()}, against ${report.outcomes().source()} from ${Display.text(report.period().from())} to ${Display.text(report.period().to())}. A response is @if(report.period().response() == null)any row@else a row where <code>${report.period().response()}</code>@endif, dated by <code>${report.period().dateColumn()}</code>.</p>
  @template.parts.arms(arms = Arms.of(report))
  @if(report.payoff() != null)
    @template.parts.payoff(payoff = report.payoff(), valueColumn = report.period().valueColumn())
  @endif
  @if(report.offers() != null)
    <article><h2>Profit by offer</h2>@template.parts.grid(grid = OfferGrids.profits(report.offers()))</article>
    @for(var offer : report.offers())
      <h2>Offer ${offer.offer()}</h2>
      @template.parts.arms(arms = Arms.of(offer))
    @endfor
  @endif
  @template.parts.outcomes(outcomes = report.outcomes(), warnings = report.warnings())
  @if(view.may().removeResults().isGranted())@template.parts.remove(path = "/reports/" + stored.id(), what = "report")@endif
`)
