@import dev.shortlist.catalog.Definitions
@import dev.shortlist.console.PageContext
@import dev.shortlist.segment.SegmentDefinition
@import java.util.List
@param PageContext view
@param Definitions.Entry<SegmentDefinition> segment
@param List<String> models
@param List<String> sources
@param String refusal
!{var name = segment.name(); var source = segment.definition().source();}
@template.parts.layout(view = view, title = "Segment " + name, section = "Segments", body = @`
  <p class="lead">The rows of <a href="/sources/${source}">${source}</a>@if(segment.definition().where() != null) where <code>${segment.definition().where()}</code>@endif.</p>
  @if(view.may().changeOrStartJobs().isGranted())@template.parts.start(segments = List.of(name), models = models)@endif
  @if(view.may().changeOrStartJobs().isGranted())<div hx-get="/sources/${source}/sample?segment=${name}" hx-trigger="load" hx-disinherit="*"><p aria-busy="true">Reading its source</p></div>@endif
  @if(view.may().exportTrainingSets().isGranted())
    <article data-page="/segments/${name}">
      <h2>Download a training set</h2>
      <p class="muted">It has each customer's columns as of each day, and the label 1 if an outcome followed. </p>
      <form method="get" action="/segments/${name}/dataset">
        <div class="grid">
          @template.parts.field(label = "As of these days", name = "as_of", value = view.asked("as_of"), required = true, hint = "Such as 2026-04-01, 2026-05-01")
          @template.parts.select(label = "Outcomes", name = "outcomes", value = view.asked("outcomes"), choices = sources, none = "")
          @template.parts.field(label = "Days after", name = "days", value = view.asked("days"), hint = "If not 30")
        </div>
        <div class="grid">
          @template.parts.field(label = "Outcome rows that count", name = "response", value = view.asked("response"), hint = "Such as amount > 0, if not all")
          @template.parts.field(label = "Date column of the outcomes", name = "date_column", value = view.asked("date_column"), hint = "If there are several")
        </div>
        @template.parts.check(label = "I have checked, go ahead", name = "confirm")
        <p class="actions"><button class="outline">Download CSV</button> <button class="outline" name="format" value="parquet">Download Parquet</button></p>
      </form>
    </article>
  @endif
  @if(view.may().acceptFeed().isGranted())@template.parts.accept(path = "/segments/" + name)@endif
  @if(refusal.isEmpty())@template.parts.remove(path = "/segments/" + name, what = "segment")@else<p class="muted">${refusal}</p>@endif
`)
