@import dev.shortlist.catalog.Definitions
@import dev.shortlist.console.Display
@import dev.shortlist.console.PageContext
@import dev.shortlist.source.SourceDefinition
@param PageContext view
@param Definitions.Entry<SourceDefinition> source
@param String refusal
!{var url = "/sources/" + source.name(); var definition = source.definition();}
@template.parts.layout(view = view, title = "Source " + source.name(), section = "Sources", body = @`
  <p class="lead">${definition.key() != null ? "Each " + definition.entity() + " is identified by " + definition.key() + "." : "It has no key, so its rows are numbered."}</p>
  @if(view.may().changeOrStartJobs().isGranted())<div hx-get="${url}/sample" hx-trigger="load" hx-disinherit="*"><p aria-busy="true">Reading its first rows</p></div>@endif
  @if(definition.upload() != null && refusal.isEmpty())
    <article><details id="replace"><summary>Replace the file</summary>@template.parts.upload(replaced = source)</details></article>
    <article>
      <details id="settings">
        <summary>Change the key, encoding or column types</summary>
        <form hx-post="${url}/settings">
          <input type="hidden" name="version" value="${source.version()}">
          @template.parts.fileSettings(source = definition, encoding = Display.text(definition.csv().encoding()), columns = "sampled-columns", stored = true)
          <p class="actions"><button>Read the file again</button></p>
        </form>
      </details>
    </article>
  @endif
  @if(definition.jdbcUrl() != null && view.may().accessWarehouse().isGranted())
    <article><details><summary>Change the connection</summary>@template.parts.warehouse(source = source)</details></article>
  @endif
  @if(view.may().acceptFeed().isGranted())@template.parts.accept(path = url)@endif
  @if(refusal.isEmpty())@template.parts.remove(path = url, what = "source")@else<p class="muted">${refusal}</p>@endif
`)
