@import com.fasterxml.jackson.databind.JsonNode
@import dev.shortlist.console.Display
@import dev.shortlist.json.Json
@import dev.shortlist.service.Figure
@import java.util.List
@param JsonNode json
<p class="answer">${Display.text(json, "summary")}</p>
<div class="grid">
  <article>
    @template.parts.chart(kind = "arms", title = "Response rate, with its 95% interval", data = Json.tree(Figure.armsOf(json).entrySet().stream().map(arm -> List.of(arm.getKey(), arm.getValue())).toList()))
    </article>
  @if(json.at("/treated/uplift").isNumber())
    <article>
      <h2>Against the control</h2>
      @for(var cell : Figure.cellsOf(json).entrySet())
        <table class="numbers">
          <thead><tr><th>${cell.getKey()}</th><th>estimate</th><th>95% from</th><th>to</th></tr></thead>
          <tbody>
          @for(Figure effect : Figure.in(List.of(cell.getValue()), Figure.EFFECT))
            <tr><td>${effect.heading()}</td><td>${effect.of(cell.getValue())}</td><td>${effect.endOf(cell.getValue(), 0)}</td><td>${effect.endOf(cell.getValue(), 1)}</td></tr>
          @endfor
          </tbody>
        </table>
      @endfor
    </article>
  @endif
</div>
<article>@template.parts.figures(heading = "cell", rows = Figure.armsOf(json), figures = Figure.ARM)</article>
