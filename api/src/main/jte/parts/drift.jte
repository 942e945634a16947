@import com.fasterxml.jackson.databind.JsonNode
@import dev.shortlist.console.Display
@import dev.shortlist.service.Figure
@param JsonNode drift
<article>
  <h2>Drift</h2>
  @if(drift.isMissingNode())
    <p class="muted">There is nothing to compare with. The next run of a segment and model is compared with the one before.</p>
  @else
    @for(String moved : Display.texts(drift.path("moved")))<p class="warning">Since run ${Display.text(drift, "against")}, ${moved}.</p>@endfor
    @if(drift.path("moved").isEmpty())<p>Nothing has moved since run ${Display.text(drift, "against")}.</p>@endif
    <table class="numbers">
      <tbody>
      <tr><td>Change in rows</td><td>${Display.number(drift, "rows_change", "%+.2f%%")}</td></tr>
      <tr><td>Change in reject rate</td><td>${Display.number(drift, "reject_rate_change", "%+.2f%%")}</td></tr>
      <tr><td>PSI of the score</td><td>${Display.number(drift, "score_psi", "%.3f")}</td></tr>
      @for(var input : drift.path("input_psi").propertyStream().limit(10).toList())
        <tr><td>PSI of ${input.getKey()}</td><td>${Figure.number(input.getValue(), "%.3f")}</td></tr>
      @endfor
      </tbody>
    </table>
  @endif
</article>
