@import dev.shortlist.display.Grid
@param Grid grid
<table class="numbers">
  <thead><tr>@for(String heading : grid.header())<th>${heading}</th>@endfor</tr></thead>
  <tbody>
  @for(var row : grid.rows())<tr>@for(String cell : row)<td>${cell}</td>@endfor</tr>@endfor
  </tbody>
</table>
