@import dev.shortlist.campaign.measure.Measurements
@import dev.shortlist.campaign.measure.Report
@import dev.shortlist.console.Display
@import dev.shortlist.console.PageContext
@import dev.shortlist.display.Arms
@import dev.shortlist.display.OfferGrids
@import dev.shortlist.display.PayoffGrids
@param PageContext view
@param Measurements.Stored<Report> stored
!{var report = stored.found();}
@template.parts.layout(view = view, title = "Report " + stored.id(), section = "Results", body = @`
  <p class="lead"><a href="/releases/${report.release()}">Release ${report.release()}</a> of ${report.campaign()}, against ${report.outcomes().source()} from ${Display.text(report.from())} to ${Display.text(report.to())}.</p>
  @template.parts.arms(arms = Arms.of(report))
  @if(report.payoff() != null)
    <article>
      <h2>Did it pay?</h2>
      @if(report.payoff().incrementalMargin() != null)@template.parts.grid(grid = PayoffGrids.estimates(report.payoff()))@endif
      <p>${PayoffGrids.assumptions(report.payoff(), report.valueColumn())}</p>
    </article>
  @endif
  @if(report.offers() != null)
    <article><h2>Profit by offer</h2>@template.parts.grid(grid = OfferGrids.profits(report.offers()))</article>
    @for(var offer : report.offers())
      <h2>Offer ${offer.offer()}</h2>
      @template.parts.arms(arms = Arms.of(offer))
    @endfor
  @endif
  @template.parts.outcomes(outcomes = report.outcomes(), warnings = report.warnings())
`)
