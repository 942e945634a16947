@import dev.shortlist.catalog.Definitions
@import dev.shortlist.console.Display
@import dev.shortlist.console.Lines
@import dev.shortlist.console.PageContext
@import dev.shortlist.segment.SegmentDefinition
@import dev.shortlist.segment.SourcePreview
@import java.util.List
@import java.util.Map
@param PageContext view
@param SourcePreview.Sample sample
@param boolean mayChange
@param boolean isUpload
@param Definitions.Entry<SegmentDefinition> segment = null
!{var rules = segment == null ? new SegmentDefinition(sample.source(), null, List.of(), Map.of()) : segment.definition(); var kept = rules.keep();}
<article>
  <h2>${sample.rows() != null ? "Columns and first rows" : "Columns"}</h2>
  <div class="overflow-auto" tabindex="0" role="region" aria-label="First rows">
    <table class="sample">
      <thead><tr>@for(var column : sample.columns())<th>${column.name()} <small>${column.type()}</small></th>@endfor</tr></thead>
      <tbody>
      @if(sample.rows() != null)@for(var row : sample.rows())<tr>@for(String cell : row)<td>${cell}</td>@endfor</tr>@endfor@endif
      </tbody>
    </table>
  </div>
  @if(segment == null && sample.rows() != null)
    <%-- Counting a warehouse's table can be costly, so it waits for a click. --%>
    @if(isUpload)
      <div hx-post="/sources/${sample.source()}/count?all=true" hx-trigger="load"><p aria-busy="true">Counting its rows</p></div>
    @else
      <p class="actions"><button class="outline" hx-post="/sources/${sample.source()}/count?all=true" hx-target="#rows">Count its rows</button></p>
      <div id="rows" aria-live="polite"></div>
    @endif
  @endif
  <datalist id="sampled-columns">@for(var column : sample.columns())<option value="${column.name()}"></option>@endfor</datalist>
</article>
@if(mayChange)
  <article>
    <h2>${segment == null ? "Make a segment" : "Change the segment"}</h2>
    <form hx-post="/segments" autocomplete="off" data-draft>
      <input type="hidden" name="source" value="${sample.source()}">
      @if(segment == null)
        @template.parts.field(label = "Segment name", name = "name", required = true)
      @else
        <input type="hidden" name="name" value="${segment.name()}"><input type="hidden" name="version" value="${segment.version()}">
      @endif
      @template.parts.area(label = "Filter", name = "where", value = Display.text(rules.where()), hint = "Such as gender = 'F' and age between 30 and 40. Leave it empty for everyone.")
      <fieldset class="choices">
        <legend>Columns to keep beside the scores, for the list and for a campaign's rules</legend>
        @for(String column : Display.including(kept, sample.columns().stream().map(SourcePreview.TypedColumn::name).toList()))
          @template.parts.check(label = column, name = "keep[]", value = column, checked = kept.contains(column))
        @endfor
      </fieldset>
      <details open="${!rules.map().isEmpty()}">
        <summary>Inputs whose columns have other names</summary>
        @template.parts.area(label = "Mapping", name = "map{}", value = Lines.of(rules.map()), hint = "One on each line: input = column")
      </details>
      <p class="actions">
        <button>Save segment</button>
        <button type="button" class="outline" hx-post="/sources/${sample.source()}/count" hx-target="#count">Count matches</button>
      </p>
      <div id="count" aria-live="polite" data-until-input></div>
    </form>
  </article>
@endif
