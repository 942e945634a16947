@import dev.shortlist.catalog.Definitions
@import dev.shortlist.console.PageContext
@import dev.shortlist.segment.SegmentDefinition
@import java.util.List
@param PageContext view
@param Definitions.Entry<SegmentDefinition> segment
@param List<String> models
@param String refusal
!{var name = segment.name(); var source = segment.definition().source();}
@template.parts.layout(view = view, title = "Segment " + name, section = "Segments", body = @`
  <p class="lead">The rows of <a href="/sources/${source}">${source}</a>@if(segment.definition().where() != null) where <code>${segment.definition().where()}</code>@endif.</p>
  @template.parts.start(segments = List.of(name), models = models)
  <div hx-get="/sources/${source}/sample?segment=${name}" hx-trigger="load" hx-disinherit="*"><p aria-busy="true">Reading its source</p></div>
  @if(view.may().acceptFeed().isGranted())@template.parts.accept(path = "/segments/" + name)@endif
  @if(refusal.isEmpty())@template.parts.remove(path = "/segments/" + name, what = "segment")@else<p class="muted">${refusal}</p>@endif
`)
