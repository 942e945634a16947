@import dev.shortlist.console.Display
@import dev.shortlist.console.PageContext
@import dev.shortlist.display.Numbers
@import dev.shortlist.service.ScoreService
@import dev.shortlist.source.Table
@import java.util.List
@param PageContext view
@param long run
@param long total
@param List<ScoreService.ScoredCustomer> customers
@param String entity
!{var url = "/runs/" + run + "/scores"; var kept = customers.isEmpty() || customers.get(0).kept() == null ? List.<String>of() : List.copyOf(customers.get(0).kept().keySet());}
@template.parts.layout(view = view, title = "Scores of run " + run, section = "Runs", body = @`
  <p class="lead"><a href="/runs/${run}">The run</a> has ${Numbers.count(total)} scores, the best first. No opt-out or cap has been applied, so send only a campaign's list.</p>
  <article>
    <form method="get" action="${url}/download" data-page="${url}">
      @template.parts.field(label = "Top (a share or a count)", name = "top", value = view.asked("top"), hint = "Leave it empty for all.")
      <p class="actions"><button>Download CSV</button></p>
    </form>
  </article>
  <article>
    <table class="sample">
      <thead><tr><th class="number">Rank</th><th>Key</th><th class="number">Score</th><th class="number">Percentile</th>@for(String column : kept)<th>${column}</th>@endfor</tr></thead>
      <tbody>
      @for(var customer : customers)
        <tr>
          <td class="number">${Numbers.count(customer.rank())}</td>
          <td>@if(view.may().seeCustomers().isGranted() && !Table.isRowEntity(entity))<a href="${Display.customerPage(customer.key(), entity)}">${customer.key()}</a>@else${customer.key()}@endif</td>
          <td class="number">${Numbers.score(customer.score())}</td><td class="number">${Numbers.format(customer.percentile(), "%.2f")}</td>
          @for(String column : kept)<td>${Display.value(customer.kept().get(column))}</td>@endfor
        </tr>
      @endfor
      </tbody>
    </table>
  </article>
  @template.parts.pager(view = view, shown = customers.size())
`)
