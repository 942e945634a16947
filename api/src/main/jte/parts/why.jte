@import dev.shortlist.console.Display
@import dev.shortlist.display.Numbers
@import dev.shortlist.reasons.RunReasons
@param RunReasons.Why why
!{var reasons = why.reasons();}
@template.parts.warnings(warnings = why.warnings())
<p>In run ${why.run()}, ${why.model()} gives ${Numbers.score(why.score())}, against ${Numbers.score(reasons.baseline())} for a sample of ${reasons.sample()} others. The contributions add up to the difference@if(!reasons.method().equals("exact")), and are estimates@endif.</p>
<div class="pairs">
  @template.parts.chart(kind = "reasons", title = "What raised the score, and what lowered it", data = reasons.contributions())
  <div>
    <table class="numbers">
      <thead><tr><th>input</th><th>value</th><th>contribution</th></tr></thead>
      <tbody>@for(var each : reasons.contributions())<tr><td>${each.input()}</td><td>${each.value() == null ? "(missing)" : Display.value(each.value())}</td><td>${Numbers.format(each.contribution(), "%+.4g")}</td></tr>@endfor</tbody>
    </table>
  </div>
</div>
