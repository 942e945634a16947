@import dev.shortlist.console.Display
@import dev.shortlist.console.PageContext
@import dev.shortlist.display.Numbers
@import dev.shortlist.privacy.CustomerRecord
@param PageContext view
@param CustomerRecord customer
@template.parts.layout(view = view, title = "Customer " + customer.key(), section = "Customers", body = @`
  <p class="lead">
    @if(customer.erased())
      This customer has been erased, and no run scores them.
    @elseif(customer.scores().isEmpty() && customer.rejects().isEmpty() && customer.decisions().isEmpty() && customer.uploads().isEmpty())
      Nothing was found under this key of entity ${customer.entity()}. Check how it is spelled.
    @else
      All that is held under this key of entity ${customer.entity()}.
    @endif
    @if(customer.inHoldout())This customer is in the holdout, and gets no offer.@endif
  </p>
  @template.parts.warnings(warnings = customer.unread())
  <article>
    <h2>Campaigns</h2>
    @if(customer.decisions().isEmpty())
      <p class="empty">No release has a decision for this customer.</p>
    @else
      <table>
        <thead><tr><th>Release</th><th>Campaign</th><th>Send date</th><th>Decision</th></tr></thead>
        <tbody>
        @for(var decision : customer.decisions())
          !{var release = decision.explanation().release();}
          <tr><td><a href="/releases/${release}">Release ${release}</a></td><td>${decision.campaign()}</td><td>${Display.text(decision.date())}</td><td class="prose">${decision.explanation().sentence()}</td></tr>
        @endfor
        </tbody>
      </table>
      <p class="muted">Contacts: ${Numbers.count(customer.contacts().size())}. Of those, undelivered: ${Numbers.count(customer.bounces().size())}.</p>
    @endif
  </article>
  <article>
    <h2>Scores</h2>
    @if(customer.scores().isEmpty())
      <p class="empty">No run has scored this customer.</p>
    @else
      <table>
        <thead><tr><th>Run</th><th class="number">Score</th><th class="number">Rank</th><th>Reasons</th><th>Model</th><th>Read at</th><th>Kept</th></tr></thead>
        <tbody>
        @for(var score : customer.scores())
          <tr>
            <td><a href="/runs/${score.run()}">Run ${score.run()}</a></td><td class="number">${Numbers.score(score.score())}</td><td class="number">${Numbers.count(score.rank())}</td>
            <td>@if(score.score() != null)<button class="plain" hx-post="/runs/${score.run()}/why" hx-include="#key" hx-target="#reasons">Why?</button>@endif</td>
            <td>${score.model()}</td><td>${Display.time(score.asOf())}</td><td class="prose">${Display.cells(score.kept())}</td>
          </tr>
        @endfor
        </tbody>
      </table>
      <input type="hidden" id="key" name="key" value="${customer.key()}">
      @for(var newest : customer.scores().stream().filter(score -> score.score() != null).limit(1).toList())
        <div id="reasons" aria-live="polite" hx-post="/runs/${newest.run()}/why" hx-include="#key" hx-trigger="load"><p aria-busy="true">Working out the reasons</p></div>
      @endfor
    @endif
    @for(var reject : customer.rejects())<p><a href="/runs/${reject.run()}">Run ${reject.run()}</a> gave no score: ${reject.field()} ${reject.reason()}@if(reject.value() != null) (${reject.value()})@endif.</p>@endfor
  </article>
  @if(!customer.uploads().isEmpty() || !customer.samples().isEmpty())
    <article>
      <h2>Other data</h2>
      @for(var upload : customer.uploads())<p><strong>In ${upload.replaced() ? "an earlier" : "the"} file of ${upload.source()}.</strong> ${Display.cells(upload.row())}</p>@endfor
      @for(var sample : customer.samples())<p><strong>In the sample of run ${sample.run()}.</strong> ${Display.cells(sample.inputs())}</p>@endfor
    </article>
  @endif
  @if(view.may().erase().isGranted() && !customer.erased())
    <article>
      <h2>Erase</h2>
      <p>This removes the customer from every run, release and uploaded file, and from all that is scored later. Lists that were already exported cannot be changed; the receipt names them.</p>
      <form hx-post="/erasures" hx-confirm="Erase this customer for good? That cannot be undone.">
        <input type="hidden" name="keys[]" value="${customer.key()}"><input type="hidden" name="entity" value="${customer.entity()}">
        @template.parts.confirm(meaning = "Erase this key even if it looks like a misspelling of a stored key.")
        <p class="actions"><button class="secondary">Erase this customer</button></p>
      </form>
    </article>
  @endif
`)
