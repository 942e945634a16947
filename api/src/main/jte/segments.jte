@import dev.shortlist.catalog.Definitions
@import dev.shortlist.console.PageContext
@import dev.shortlist.segment.SegmentDefinition
@import java.util.List
@param PageContext view
@param List<Definitions.Entry<SegmentDefinition>> segments
@param List<String> sources
@template.parts.layout(view = view, title = "Segments", section = "Segments", body = @`
  @if(!segments.isEmpty())
    <article>
      <table>
        <thead><tr><th>Segment</th><th>Source</th><th>Filter</th></tr></thead>
        <tbody>
        @for(var segment : segments)
          <tr><td><a href="/segments/${segment.name()}">${segment.name()}</a></td><td>${segment.definition().source()}</td><td class="prose">${segment.definition().where() != null ? segment.definition().where() : "everyone"}</td></tr>
        @endfor
        </tbody>
      </table>
    </article>
  @endif
  @template.parts.pager(view = view, shown = segments.size())
  <article>
    <h2>Make a segment</h2>
    <p class="empty">A segment is a filter on a source. @if(sources.isEmpty())<a href="/sources">Upload a file</a> first.@else Open one to write it:@endif</p>
    <p class="actions">@for(String source : sources)<a href="/sources/${source}">${source}</a>@endfor</p>
  </article>
`)
