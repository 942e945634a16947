@import dev.shortlist.console.Display
@import dev.shortlist.display.Numbers
@import dev.shortlist.service.ScoreService
@import java.util.Map
@param ScoreService.FoundCustomer found
!{var customer = found.customer();}
<dl class="facts">
  @template.parts.fact(label = "Score", value = Numbers.score(customer.score()))
  @template.parts.fact(label = "Rank", value = Numbers.count(customer.rank()))
  @template.parts.fact(label = "Percentile", value = Numbers.format(customer.percentile(), "%.2f"))
  @for(var kept : (customer.kept() == null ? Map.<String, Object>of() : customer.kept()).entrySet())
    @template.parts.fact(label = kept.getKey(), value = Display.text(kept.getValue()))
  @endfor
</dl>
