@import dev.shortlist.display.Arms
@import java.util.List
@param Arms arms
<p class="answer">${arms.summary()}</p>
<div class="grid">
  <article>
    @template.parts.chart(kind = "arms", title = "Response rate, with its 95% interval", data = arms.all().stream().map(arm -> List.of(arm.getKey(), arm.getValue())).toList())
  </article>
  @if(arms.hasUplift())
    <article>
      <h2>Against the ${arms.controlName()}</h2>
      @for(var cell : arms.cells().entrySet())
        @template.parts.grid(grid = Arms.effects(cell.getKey(), cell.getValue()))
      @endfor
    </article>
  @endif
</div>
<article>@template.parts.grid(grid = arms.responses())</article>
