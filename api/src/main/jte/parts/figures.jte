@import com.fasterxml.jackson.databind.JsonNode
@import dev.shortlist.service.Figure
@import java.util.List
@import java.util.Map
@param String heading
@param Map<String, JsonNode> rows
@param List<Figure> figures
!{var shown = Figure.in(rows.values(), figures);}
<table class="numbers">
  <thead><tr><th>${heading}</th>@for(Figure figure : shown)<th>${figure.heading()}</th>@endfor</tr></thead>
  <tbody>
  @for(var row : rows.entrySet())
    <tr><td>${row.getKey()}</td>@for(Figure figure : shown)<td>${figure.of(row.getValue())}</td>@endfor</tr>
  @endfor
  </tbody>
</table>
