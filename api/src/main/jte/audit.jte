@import dev.shortlist.access.AuditLog
@import dev.shortlist.console.Display
@import dev.shortlist.console.PageContext
@import java.util.List
@param PageContext view
@param List<AuditLog.Entry> entries
@template.parts.layout(view = view, title = "Audit log", section = "Audit", body = @`
  <article>
    <table>
      <thead><tr><th>When</th><th>Who</th><th>Action</th><th>Subject</th><th>Detail</th></tr></thead>
      <tbody>
      @for(var entry : entries)
        <tr><td>${Display.time(entry.at())}</td><td>${entry.actor()} (${entry.role()})</td><td>${entry.action()}</td><td>${entry.subject()}</td><td class="prose">${entry.detail()}</td></tr>
      @endfor
      </tbody>
    </table>
  </article>
  @template.parts.pager(view = view, shown = entries.size())
`)
