@import dev.shortlist.access.Role
@import dev.shortlist.campaign.measure.Evaluation
@import dev.shortlist.campaign.measure.Measurements
@import dev.shortlist.console.Display
@import dev.shortlist.console.PageContext
@import dev.shortlist.display.Grids
@import dev.shortlist.display.Numbers
@import dev.shortlist.run.rank.Distribution
@import dev.shortlist.service.RunView
@import java.util.List
@param PageContext view
@param RunView run
@param boolean showsCustomers
@param Distribution distribution = null
@param List<String> sources = null
@param List<Measurements.Stored<Evaluation>> evaluations = null
!{var url = "/runs/" + run.run(); var status = run.status().toString(); var result = run.result(); var progress = run.progress();}
@template.parts.layout(view = view, title = "Run " + run.run(), section = "Runs", body = @`
<div id="run">
  <p class="lead">
    @template.parts.status(status = status)
    ${run.segment() != null ? run.segment() : run.source()} with ${run.modelTitle()}, read at ${Display.time(run.asOf())}.
    @if(run.trial())This is a trial.@endif
    @if(result != null && result.fullReason() != null)A full run: ${result.fullReason()}.@endif
  </p>
  @if(run.status().isActive())
    <div hx-get="${url}" hx-trigger="every 1s" hx-target="#run" hx-select="#run" hx-swap="outerHTML"></div>
    <article>
      <h2>${progress != null ? "Now " + Display.text(progress.stage()) : "Waiting to start"}</h2>
      <progress aria-label="Progress" max="1" value="${progress == null ? "" : Display.text(progress.fraction())}"></progress>
      @if(progress != null)<p>${Numbers.count(progress.rows())} rows, ${Numbers.count(progress.rowsPerSecond())} a second</p>@endif
      <form hx-post="${url}/cancel"><p class="actions"><button id="cancel" class="outline secondary">Cancel run</button></p></form>
    </article>
  @elseif(distribution == null)
    <article>
      <p class="error">${run.error() != null ? run.error() : "This run was " + status + ", and published nothing."}</p>
      <form hx-post="${url}/resume">
        <details>
          <summary>Loosen a check</summary>
          @template.parts.field(label = "Most rejects", name = "max_rejects", hint = "Such as 5%")
          @template.parts.check(label = "The segment has really shrunk", name = "allow_shrink")
        </details>
        <p class="actions"><button>Resume</button></p>
      </form>
    </article>
  @endif
  @if(result != null)
    <dl class="facts">
      !{var rows = result.rows().totals(); var changes = result.rows().changes();}
      @template.parts.fact(label = "Rows read", value = Numbers.count(rows.read()))
      @template.parts.fact(label = "Rows scored", value = Numbers.count(rows.scored()))
      @template.parts.fact(label = "Rows rejected", value = Numbers.count(rows.rejected()))
      @if(rows.erased() > 0)@template.parts.fact(label = "Rows of erased customers", value = Numbers.count(rows.erased()))@endif
      @if(changes != null)
        @template.parts.fact(label = "Rows entered", value = Numbers.count(changes.entered()))
        @template.parts.fact(label = "Rows left", value = Numbers.count(changes.left()))
        @template.parts.fact(label = "Rows rescored", value = Numbers.count(changes.rescored()))
      @endif
      @template.parts.fact(label = "Seconds", value = Numbers.format(result.seconds(), "%,.1f"))
      @template.parts.fact(label = "Engine", value = Display.text(result.engine()))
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
    <div class="grid">
      <article hidden="${!showsCustomers}">
        <h2>One customer</h2>
        <form hx-post="${url}/customer" hx-target="#customer">
          @template.parts.field(label = "Key", name = "key", required = true)
          <p class="actions"><button class="outline">Look up</button></p>
        </form>
        <div id="customer" aria-live="polite"></div>
      </article>
      @template.parts.drift(drift = result.drift())
    </div>
  @endif
  @if(result != null)
    <div class="grid">
      <article>
        <h2>Rejects</h2>
        @if(result.rejects().isEmpty())
          <p class="muted">Every row got a score.</p>
        @else
          <table>
            <thead><tr><th>Reason</th><th>Such as</th><th class="number">Rows</th></tr></thead>
            <tbody>
            @for(var reason : result.rejects())
              <tr>
                <td>${reason.field()} ${reason.reason()}</td>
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
    @template.parts.evaluate(run = run.run(), sources = sources, evaluations = evaluations)
    @if(view.may(Role.ANALYST) && !run.trial())
      <p><a role="button" href="/new-campaign?segment=${run.segment()}&amp;model=${run.model()}">Plan a campaign</a></p>
    @endif
  @endif
</div>
`)
