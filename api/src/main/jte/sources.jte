@import dev.shortlist.catalog.Definitions
@import dev.shortlist.console.PageContext
@import dev.shortlist.source.SourceDefinition
@import java.util.List
@param PageContext view
@param List<Definitions.Entry<SourceDefinition>> sources
@template.parts.layout(view = view, title = "Sources", section = "Sources", body = @`
  <article>
    @if(sources.isEmpty())
      <p class="empty">There are no sources yet. Upload a CSV file here, or have an admin point Shortlist at the warehouse.</p>
    @else
      <table>
        <thead><tr><th>Source</th><th>Key</th><th>Entity</th><th>Kind</th></tr></thead>
        <tbody>
        @for(var source : sources)
          <tr><td><a href="/sources/${source.name()}">${source.name()}</a></td><td>${source.definition().key()}</td><td>${source.definition().entity()}</td><td>${source.definition().upload() != null ? "uploaded file" : "defined by an admin"}</td></tr>
        @endfor
        </tbody>
      </table>
    @endif
  </article>
  @template.parts.pager(view = view, shown = sources.size())
  @if(view.may().changeOrStartJobs().isGranted())<article><h2>Upload a file</h2>@template.parts.upload()</article>@endif
  @if(view.may().accessWarehouse().isGranted())<article><details><summary>Connect a database</summary>@template.parts.warehouse()</details></article>@endif
`)
