@import dev.shortlist.console.Display
@import dev.shortlist.console.PageContext
@import dev.shortlist.display.Numbers
@import dev.shortlist.service.ScoreService
@import dev.shortlist.source.Table
@import java.util.Map
@param PageContext view
@param ScoreService.FoundCustomer found
@param String entity
!{var customer = found.customer();}
<dl class="facts">
  @template.parts.fact(label = "Score", value = Numbers.score(customer.score()))
  @template.parts.fact(label = "Rank", value = Numbers.count(customer.rank()))
  @template.parts.fact(label = "Percentile", value = Numbers.format(customer.percentile(), "%.2f"))
  @for(var kept : (customer.kept() == null ? Map.<String, Object>of() : customer.kept()).entrySet())
    @template.parts.fact(label = kept.getKey(), value = Display.value(kept.getValue()))
  @endfor
</dl>
<form hx-post="/runs/${found.run()}/why" hx-target="#reasons">
  <input type="hidden" name="key" value="${customer.key()}">
  <p class="actions">
    <button class="outline">Why this score?</button>
    @if(view.may().seeCustomers().isGranted() && !Table.isRowEntity(entity))<a href="${Display.customerPage(customer.key(), entity)}">Their history</a>@endif
  </p>
</form>
<div id="reasons"></div>
