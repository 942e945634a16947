@import dev.shortlist.catalog.Definitions
@import dev.shortlist.console.PageContext
@import dev.shortlist.source.SourceDefinition
@param PageContext view
@param Definitions.Entry<SourceDefinition> source
@param boolean mayChange
!{var url = "/sources/" + source.name(); var definition = source.definition();}
@template.parts.layout(view = view, title = "Source " + source.name(), section = "Sources", body = @`
  <p class="lead">${definition.key() != null ? "Each " + definition.entity() + " is identified by " + definition.key() + "." : "It has no key, so its rows are numbered."}</p>
  <div hx-get="${url}/sample" hx-trigger="load" hx-disinherit="*"><p aria-busy="true">Reading its first rows</p></div>
  @if(definition.upload() != null && mayChange)
    <article><details><summary>Replace the file</summary>@template.parts.upload(action = url, source = definition)</details></article>
  @endif
`)
