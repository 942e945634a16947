@import com.fasterxml.jackson.databind.JsonNode
@import dev.shortlist.console.Display
@import dev.shortlist.console.PageContext
@param PageContext view
@param JsonNode json
!{var segment = json.path("segment"); var kept = Display.texts(segment.path("keep"));}
<article>
  <h2>${json.has("rows") ? "Columns and first rows" : "Columns"}</h2>
  <div class="overflow-auto" tabindex="0" role="region" aria-label="First rows">
    <table class="sample">
      <thead><tr>@for(JsonNode column : json.path("columns"))<th>${Display.text(column, "name")} <small>${Display.text(column, "type")}</small></th>@endfor</tr></thead>
      <tbody>
      @for(JsonNode row : json.path("rows"))<tr>@for(JsonNode cell : row)<td>${cell.asText("")}</td>@endfor</tr>@endfor
      </tbody>
    </table>
  </div>
</article>
@if(json.path("may_change").asBoolean())
  <article>
    <h2>${segment.isMissingNode() ? "Make a segment" : "Change the segment"}</h2>
    <form hx-post="/segments">
      <input type="hidden" name="source" value="${Display.text(json, "source")}">
      @if(segment.isMissingNode())
        @template.parts.field(label = "Segment name", name = "name", required = true)
      @else
        <input type="hidden" name="name" value="${Display.text(segment, "name")}"><input type="hidden" name="version" value="${Display.text(segment, "version")}">
      @endif
      <label>Filter
        <textarea name="where" rows="2" spellcheck="false">${Display.text(segment, "where")}</textarea>
        <small>Such as gender = 'F' and age between 30 and 40. Leave it empty for everyone.</small>
      </label>
      <fieldset class="choices">
        <legend>Columns to keep beside the scores, for the list and for a campaign's rules</legend>
        @for(String column : Display.including(kept, Display.names(json.path("columns"))))
          @template.parts.check(label = column, name = "keep[]", value = column, checked = kept.contains(column))
        @endfor
      </fieldset>
      <details open="${!segment.path("map").isEmpty()}">
        <summary>Inputs whose columns have other names</summary>
        <label>Mapping<textarea name="map{}" rows="2">${Display.lines(segment.path("map"))}</textarea><small>One on each line: input = column</small></label>
      </details>
      <p class="actions">
        <button>Save segment</button>
        <button type="button" class="outline" hx-post="/sources/${Display.text(json, "source")}/count" hx-target="#count">Count matches</button>
      </p>
      <div id="count" aria-live="polite"></div>
    </form>
  </article>
@endif
