@import dev.shortlist.service.EvaluationService
@import dev.shortlist.campaign.measure.Evaluation
@import dev.shortlist.campaign.measure.Measurements
@import dev.shortlist.console.Choices
@import dev.shortlist.console.Display
@import dev.shortlist.console.PageContext
@import dev.shortlist.display.Grids
@import dev.shortlist.display.Numbers
@import dev.shortlist.run.rank.Distribution
@import dev.shortlist.service.RecoveryOptions
@import dev.shortlist.service.RunView
@import java.util.List
@param PageContext view
@param RunView run
@param boolean showsCustomers
@param Distribution distribution = null
@param Choices choices
@param List<String> removed
@param RecoveryOptions recovery = null
@param List<EvaluationService.Choices> evaluable = null
@param List<Measurements.Stored<Evaluation>> evaluations = null
!{var url = "/runs/" + run.run(); var status = run.status().toString(); var result = run.result(); var progress = run.progress();}
@template.parts.layout(view = view, title = "Run " + run.run(), section = "Runs", body = @`
  <p class="lead">
    @template.parts.status(status = status)
    @if(run.segment() != null)Segment @template.parts.runPart(kind = "segment", name = run.segment(), removed = removed) of source @template.parts.runPart(kind = "source", name = run.source(), removed = removed)@else${run.source()}@endif
    with @if(run.modelVersion() != null)@template.parts.runPart(kind = "model", name = run.modelTitle(), removed = removed)@else${run.modelTitle()}@endif, read at ${Display.time(run.asOf())}.
    @if(run.trial())This is a trial.@endif
    @if(run.model() == null)It only reads the segment, for a campaign with no model.@endif
    @if(result != null && result.fullReason() != null)A full run: ${result.fullReason()}.@endif
  </p>
  @if(run.status().isActive())
    <article>
      <div id="progress" data-live="1">
        <h2>${progress != null ? "Now " + Display.text(progress.stage()) : status.equals("queued") ? "Waiting to start" : "Starting"}</h2>
        <progress aria-label="Progress" max="1" value="${progress == null || Display.fractionDone(progress) == 0 ? null : Display.text(Display.fractionDone(progress))}"></progress>
        <p>@if(progress != null)${Numbers.count(progress.rows())} rows, ${Numbers.count(progress.rowsPerSecond())} a second@else&nbsp;@endif</p>
      </div>
      @if(view.may().controlRun(run.author()).isGranted())<form hx-post="${url}/cancel"><p class="actions"><button class="outline secondary">Cancel run</button></p></form>@endif
    </article>
  @elseif(recovery != null)
    @template.parts.recovery(view = view, run = run, recovery = recovery, choices = choices, removed = removed)
  @else
    <p class="actions">
      @if(view.may().planCampaigns().isGranted())<a role="button" href="/new-campaign?run=${run.run()}">Plan a campaign</a>@endif
      @if(showsCustomers && distribution != null)<a role="button" class="outline" href="${url}/scores">List or download the scores</a>@endif
    </p>
  @endif
  @if(result != null)
    <dl class="facts">
      !{var rows = result.rows().totals(); var changes = result.rows().changes();}
      @template.parts.fact(label = "Rows read", value = Numbers.count(rows.read()))
      @template.parts.fact(label = run.model() == null ? "Rows kept" : "Rows scored", value = Numbers.count(rows.scored()))
      @template.parts.fact(label = "Rows rejected", value = Numbers.count(rows.rejected()))
      @if(rows.erased() > 0)@template.parts.fact(label = "Rows of erased customers", value = Numbers.count(rows.erased()))@endif
      @if(changes != null)
        @template.parts.fact(label = "Rows entered", value = Numbers.count(changes.entered()))
        @template.parts.fact(label = "Rows left", value = Numbers.count(changes.left()))
        @template.parts.fact(label = "Rows rescored", value = Numbers.count(changes.rescored()))
      @endif
      @template.parts.fact(label = "Seconds", value = Numbers.format(result.seconds(), "%,.1f"))
      @if(run.model() != null)@template.parts.fact(label = "Engine", value = Display.text(result.engine()))@endif
    </dl>
    @template.parts.warnings(warnings = result.warnings())
  @endif
  @if(distribution != null)
    <div class="grid">
      <article>@template.parts.chart(kind = "histogram", title = "Scores: " + Display.text(result.ranksBy()), data = distribution.histogram())</article>
      <article>
        <h2>Deciles</h2>
        @template.parts.grid(grid = Grids.deciles(distribution))
      </article>
    </div>
    @if(showsCustomers)
      <article>
        <h2>One customer</h2>
        <form hx-post="${url}/customer" hx-target="#customer">
          @template.parts.field(label = "Key", name = "key", required = true)
          <p class="actions"><button class="outline">Look up</button></p>
        </form>
        <div id="customer" aria-live="polite"></div>
      </article>
      <article>
        <h2>Who is at the top?</h2>
        <form hx-post="${url}/profile" hx-target="#profile">
          @template.parts.field(label = "Top (a share or a count)", name = "top", value = "10%")
          <p class="actions"><button class="outline">Compare them with the rest</button></p>
        </form>
        <div id="profile" aria-live="polite"></div>
      </article>
    @endif
    @template.parts.drift(drift = result.drift())
  @endif
  @if(result != null)
    <div class="grid">
      <article>
        <h2>Rejects</h2>
        @if(result.rejects().isEmpty())
          <p class="muted">${distribution != null ? "Every row got a score." : run.model() == null ? "No row was rejected." : "No row was rejected, but no score was published."}</p>
        @else
          <table>
            <thead><tr><th>Reason</th><th>Such as</th><th class="number">Rows</th></tr></thead>
            <tbody>
            @for(var reason : result.rejects())
              <tr>
                <td class="prose">${reason.field()} ${reason.reason()}</td>
                <td>@for(var example : reason.examples().stream().limit(1).toList())${example.key()}@if(!Display.text(example.value()).isEmpty()): ${example.value()}@endif@endfor</td>
                <td class="number">${Numbers.count(reason.count())}</td>
              </tr>
            @endfor
            </tbody>
          </table>
          @if(showsCustomers)<a href="${url}/rejects">Download the rejects</a>@endif
        @endif
      </article>
      <article>
        <h2>Slowest pieces</h2>
        @template.parts.grid(grid = Grids.pieces("piece", run.slowestPieces()))
      </article>
    </div>
  @endif
  @if(distribution != null)
    @template.parts.evaluate(view = view, run = run.run(), evaluations = evaluations, evaluable = evaluable)
  @endif
  @if(view.may().removeResults().isGranted() && !run.status().isActive())@template.parts.remove(path = url, what = "run")@endif
`)
