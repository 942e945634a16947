@import dev.shortlist.service.AuditService
@import dev.shortlist.console.Display
@import dev.shortlist.console.PageContext
@import java.util.List
@param PageContext view
@param List<AuditService.Entry> entries
@template.parts.layout(view = view, title = "Audit log", section = "Audit", body = @`
  <article>
    <form method="get" action="/audit">
      <div class="grid">
        @template.parts.field(label = "Person", name = "person", value = view.asked("person"), hint = "A token's name, or a person's name or id")
        @template.parts.field(label = "Action", name = "action", value = view.asked("action"), hint = "Such as approved, downloaded or refused")
        @template.parts.field(label = "Object", name = "object", value = view.asked("object"), hint = "Such as release 3, or only release")
        @template.parts.field(label = "From", name = "from", type = "date", value = view.asked("from"))
        @template.parts.field(label = "To", name = "to", type = "date", value = view.asked("to"))
      </div>
      <p class="actions"><button>Search</button> <button class="outline" formaction="/audit/download">Download CSV</button></p>
    </form>
  </article>
  <article>
    @if(entries.isEmpty())<p class="empty">No entry matches.</p>@endif
    <table>
      <thead><tr><th>When</th><th>Who</th><th>Action</th><th>Subject</th><th>Detail</th></tr></thead>
      <tbody>
      @for(var entry : entries)
        <tr><td>${Display.time(entry.at())}</td><td class="prose">${entry.actor()} (${entry.role()})</td><td>${entry.action()}</td><td>${entry.subject()}</td><td class="prose">${entry.detail()}</td></tr>
      @endfor
      </tbody>
    </table>
  </article>
  @template.parts.pager(view = view, shown = entries.size())
`)
