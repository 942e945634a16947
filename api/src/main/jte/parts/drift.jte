@import dev.shortlist.display.Numbers
@import dev.shortlist.drift.Drift
@param Drift drift
<article>
  <h2>Drift</h2>
  @if(drift == null)
    <p class="muted">There is nothing to compare with. The next run of a segment and model is compared with the one before.</p>
  @else
    @for(String moved : drift.moved())<p class="warning">Since run ${drift.against()}, ${moved}.</p>@endfor
    @if(drift.moved().isEmpty())<p>Nothing has moved since run ${drift.against()}.</p>@endif
    <table class="numbers">
      <tbody>
      <tr><td>Change in rows</td><td>${Numbers.format(drift.rowsChange(), "%+.2f%%")}</td></tr>
      <tr><td>Change in reject rate</td><td>${Numbers.format(drift.rejectRateChange(), "%+.2f%%")}</td></tr>
      <tr><td>PSI of the score</td><td>${Numbers.format(drift.score(), "%.3f")}</td></tr>
      @for(var input : drift.inputs().entrySet().stream().limit(10).toList())
        <tr><td>PSI of ${input.getKey()}</td><td>${Numbers.format(input.getValue(), "%.3f")}</td></tr>
      @endfor
      </tbody>
    </table>
  @endif
</article>
