@import dev.shortlist.console.Display
@import dev.shortlist.console.PageContext
@import dev.shortlist.display.Numbers
@import dev.shortlist.service.ErasureService
@import java.util.List
@param PageContext view
@param List<ErasureService.View> erasures
@template.parts.layout(view = view, title = "Customers", section = "Customers", body = @`
  <article>
    <h2>Find a customer</h2>
    <form method="get" action="/customers">
      <div class="grid">
        @template.parts.field(label = "Key", name = "key", value = view.asked("key"), required = true)
        @template.parts.field(label = "Entity", name = "entity", value = view.asked("entity"), hint = "If the key is not of a customer")
      </div>
      <p class="actions"><button>Find</button></p>
    </form>
  </article>
  @if(!erasures.isEmpty())
    <article>
      <h2>Erasures</h2>
      <table>
        <thead><tr><th>Erasure</th><th>Status</th><th>Entity</th><th class="number">Keys</th><th>Made</th></tr></thead>
        <tbody>
        @for(var each : erasures)
          <tr><td><a href="/erasures/${each.erasure()}">Erasure ${each.erasure()}</a></td><td>@template.parts.status(status = Display.text(each.status()))</td><td>${each.entity()}</td><td class="number">${Numbers.count(each.receipt().keys())}</td><td>${Display.time(each.erasedAt())}</td></tr>
        @endfor
        </tbody>
      </table>
    </article>
  @endif
  @template.parts.pager(view = view, shown = erasures.size())
`)
