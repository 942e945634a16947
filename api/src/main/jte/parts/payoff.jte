@import dev.shortlist.campaign.measure.Payoff
@import dev.shortlist.display.PayoffGrids
@param Payoff payoff
@param String valueColumn
<article>
  <h2>Did it pay?</h2>
  @if(payoff.incrementalMargin() != null)@template.parts.grid(grid = PayoffGrids.estimates(payoff))@endif
  <p>${PayoffGrids.assumptions(payoff, valueColumn)}</p>
</article>
