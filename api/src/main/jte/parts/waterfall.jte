@import dev.shortlist.campaign.history.SelectionSummary
@import dev.shortlist.display.Grids
@import dev.shortlist.display.Numbers
@import dev.shortlist.display.OfferGrids
@import dev.shortlist.display.Sentences
@import java.util.List
@import java.util.Map
@param SelectionSummary summary
@param Double detectable = null
!{var totals = summary.totals();}
<dl class="facts">
  @template.parts.fact(label = summary.model() == null ? "In the segment" : "Scored", value = Numbers.count(totals.scored()))
  @template.parts.fact(label = "Selected", value = Numbers.count(totals.selected()))
  @template.parts.fact(label = "Control", value = Numbers.count(totals.control()))
  @template.parts.fact(label = "Cutoff", value = Numbers.score(totals.cutoff()))
  @template.parts.fact(label = "Spend", value = Numbers.money(totals.spend()))
  @if(totals.plan() != null)
    @template.parts.fact(label = "Expected profit", value = Numbers.money(totals.plan().expectedProfit()))
    @template.parts.fact(label = "Gap to the bound", value = Numbers.format(totals.plan().gap(), "%.4f%%"))
  @endif
</dl>
@template.parts.warnings(warnings = totals.warnings())
@template.parts.chart(kind = "waterfall", title = "What each rule removes", data = Map.of("start", summary.start(), "scored", totals.scored(), "waterfall", totals.steps()))
<table class="numbers">
  <thead><tr><th>rule</th><th>removed</th><th>of them unknown</th><th>by a loose match</th><th>remaining</th></tr></thead>
  <tbody>
  @for(var step : totals.steps())
    <tr><td class="prose">${step.step()}</td><td>${Numbers.count(step.removed())}</td><td>${Numbers.count(step.unknown())}</td><td>${Numbers.count(step.loose())}</td><td>${Numbers.count(step.remaining())}</td></tr>
  @endfor
  </tbody>
</table>
@if(totals.plan() != null)
  @template.parts.chart(kind = "offers", title = "Spend and expected profit by offer", data = totals.plan().offers().entrySet().stream().map(offer -> List.of(offer.getKey(), offer.getValue())).toList())
  <div class="overflow-auto" tabindex="0" role="region" aria-label="The offers">
    @template.parts.grid(grid = OfferGrids.offers(totals.plan()))
    @if(!OfferGrids.exclusions(totals.plan()).rows().isEmpty())@template.parts.grid(grid = OfferGrids.exclusions(totals.plan()))@endif
    @if(!totals.plan().limits().isEmpty())@template.parts.grid(grid = OfferGrids.limits(totals.plan()))@endif
  </div>
  <p class="answer">${OfferGrids.verdict(totals.plan())} ${OfferGrids.budgetVerdict(totals.plan())}</p>
@endif
@if(totals.groups() != null)
  <div class="overflow-auto" tabindex="0" role="region" aria-label="The cut in each group">
    @template.parts.grid(grid = Grids.groups(totals.groups()))
  </div>
  @if(totals.groupCount() > totals.groups().size())<p class="muted">These are the largest of ${Numbers.count(totals.groupCount())} groups.</p>@endif
@endif
<p class="muted">
  @if(totals.plan() == null)From <a href="/runs/${summary.run()}">run ${summary.run()}</a> with ${summary.modelTitle()}.@endif
  @for(var cell : totals.cells().entrySet())Cell ${cell.getKey()} has ${Numbers.count(cell.getValue())}. @endfor
  @if(totals.ties() != null && totals.ties().atCutoff() > 1)${Sentences.ties(totals.ties(), "the cutoff")}@endif
  @if(detectable != null)The control can detect an uplift of ${Numbers.percent(detectable)} or more.@endif
</p>
