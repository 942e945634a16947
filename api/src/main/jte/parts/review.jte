@import dev.shortlist.campaign.release.Review
@import dev.shortlist.console.Display
@import dev.shortlist.display.Numbers
@import dev.shortlist.service.ReleaseView
@param Review review
@param ReleaseView release
!{var changes = review.changes(); var sample = review.sample();}
@if(changes == null)
  <p>No earlier release of this campaign was cleared for sending, so there is none to compare it with.</p>
@else
  <p>
    <a href="/releases/${changes.since()}">Release ${changes.since()}</a> of ${Display.text(changes.date())} was for ${Numbers.count(changes.countBefore())} customers@if(changes.spendBefore() != null), and cost ${Numbers.money(changes.spendBefore())}@endif.
    Of the selected, ${Numbers.count(changes.stayed())} stay, ${Numbers.count(changes.entered())} are new and ${Numbers.count(changes.left())} have left.
    @if(changes.rules().isEmpty())No rule has changed.@endif
  </p>
  @if(!changes.rules().isEmpty())
    <table>
      <thead><tr><th>Changed</th><th>From</th><th>To</th></tr></thead>
      <tbody>@for(var rule : changes.rules())<tr><td>${rule.key()}</td><td class="prose">${rule.before()}</td><td class="prose">${rule.after()}</td></tr>@endfor</tbody>
    </table>
  @endif
  <table class="numbers">
    <thead><tr><th>rule</th><th>removed then</th><th>now</th></tr></thead>
    <tbody>@for(var step : changes.steps())<tr><td class="prose">${step.step()}</td><td>${Numbers.count(step.before())}</td><td>${Numbers.count(step.now())}</td></tr>@endfor</tbody>
  </table>
@endif
<div class="overflow-auto" tabindex="0" role="region" aria-label="A sample">
  <table class="sample">
    <thead><tr>@for(String column : sample.columns())<th>${column}</th>@endfor</tr></thead>
    <tbody>@for(var row : sample.rows())<tr>@for(int i = 0; i < row.size(); i++)<td>${sample.columns().get(i).equals("score") && row.get(i) != null ? Numbers.score(Double.valueOf(row.get(i))) : row.get(i)}</td>@endfor</tr>@endfor</tbody>
  </table>
</div>
@template.parts.files(files = review.files())
<h2>The rules</h2>
@template.parts.rules(campaign = release.definition(), settings = review.settings())
