@import com.fasterxml.jackson.databind.JsonNode
@import dev.shortlist.access.Role
@import dev.shortlist.console.Display
@import dev.shortlist.console.PageContext
@import java.util.List
@param PageContext view
@param JsonNode json
!{var url = "/runs/" + json.path("run"); var status = Display.text(json, "status"); var active = status.equals("queued") || status.equals("running");}
@template.parts.layout(view = view, title = "Run " + json.path("run"), section = "Runs", body = @`
<div id="run">
  <p class="lead">
    @template.parts.status(status = status)
    ${Display.text(json, json.hasNonNull("segment") ? "segment" : "source")} with ${Display.model(json)}, read at ${Display.time(json, "as_of")}.
    @if(json.path("trial").asBoolean())This is a trial.@endif
    @if(json.has("full_reason"))A full run: ${Display.text(json, "full_reason")}.@endif
  </p>
  @if(active)
    <div hx-get="${url}" hx-trigger="every 1s" hx-target="#run" hx-select="#run" hx-swap="outerHTML"></div>
    <article>
      <h2>${json.has("progress") ? "Now " + Display.text(json, "progress/stage") : "Waiting to start"}</h2>
      <progress aria-label="Progress" max="1" value="${Display.text(json, "progress/fraction")}"></progress>
      @if(json.has("progress"))<p>${Display.count(json, "progress/rows")} rows, ${Display.count(json, "progress/rows_per_second")} a second</p>@endif
      <form hx-post="${url}/cancel"><p class="actions"><button id="cancel" class="outline secondary">Cancel run</button></p></form>
    </article>
  @elseif(!status.equals("succeeded"))
    <article>
      <p class="error">${json.has("error") ? Display.text(json, "error") : "This run was " + status + ", and published nothing."}</p>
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
  @if(json.has("rows"))
    <dl class="facts">
      @for(String count : List.of("read", "scored", "rejected", "entered", "left", "rescored"))
        @template.parts.fact(label = "Rows " + count, value = Display.count(json, "rows/" + count))
      @endfor
      @template.parts.fact(label = "Seconds", value = Display.number(json, "seconds", "%,.1f"))
      @template.parts.fact(label = "Engine", value = Display.text(json, "engine"))
    </dl>
    @template.parts.warnings(json = json)
  @endif
  @if(json.has("distribution"))
    <div class="grid">
      <article>@template.parts.chart(kind = "histogram", title = "Scores: " + Display.text(json, "ranks_by"), data = json.at("/distribution/histogram"))</article>
      <article>
        <h2>Deciles</h2>
        <table class="numbers">
          <thead><tr><th>decile</th><th>customers</th><th>best</th><th>worst</th><th>mean</th></tr></thead>
          <tbody>
          @for(JsonNode decile : json.at("/distribution/deciles"))
            <tr><td>${Display.text(decile, "decile")}</td><td>${Display.count(decile, "count")}</td><td>${Display.score(decile, "best")}</td><td>${Display.score(decile, "worst")}</td><td>${Display.score(decile, "mean")}</td></tr>
          @endfor
          </tbody>
        </table>
      </article>
    </div>
    <div class="grid">
      <article hidden="${!json.path("shows_customers").asBoolean()}">
        <h2>One customer</h2>
        <form hx-post="${url}/customer" hx-target="#customer">
          @template.parts.field(label = "Key", name = "key", required = true)
          <p class="actions"><button class="outline">Look up</button></p>
        </form>
        <div id="customer" aria-live="polite"></div>
      </article>
      @template.parts.drift(drift = json.path("drift"))
    </div>
  @endif
  @if(json.has("rows"))
    <div class="grid">
      <article>
        <h2>Rejects</h2>
        @if(json.path("rejects").isEmpty())
          <p class="muted">Every row got a score.</p>
        @else
          <table>
            <thead><tr><th>Reason</th><th>Such as</th><th class="number">Rows</th></tr></thead>
            <tbody>
            @for(JsonNode reason : json.path("rejects"))
              <tr>
                <td>${Display.text(reason, "field")} ${Display.text(reason, "reason")}</td>
                <td>${Display.text(reason, "examples/0/key")}@if(!Display.text(reason, "examples/0/value").isEmpty()): ${Display.text(reason, "examples/0/value")}@endif</td>
                <td class="number">${Display.count(reason, "count")}</td>
              </tr>
            @endfor
            </tbody>
          </table>
          @if(json.path("shows_customers").asBoolean())<a href="${url}/rejects">Download the rejects</a>@endif
        @endif
      </article>
      <article>
        <h2>Slowest pieces</h2>
        <table class="numbers">
          <thead><tr><th>piece</th><th>rows</th><th>seconds</th><th>attempts</th></tr></thead>
          <tbody>
          @for(JsonNode piece : json.path("slowest_pieces"))
            <tr><td>${Display.text(piece, "piece")}</td><td>${Display.count(piece, "rows")}</td><td>${Display.number(piece, "seconds", "%,.2f")}</td><td>${Display.count(piece, "attempts")}</td></tr>
          @endfor
          </tbody>
        </table>
      </article>
    </div>
  @endif
  @if(json.has("distribution"))
    @template.parts.evaluate(json = json)
    @if(view.may(Role.ANALYST) && !json.path("trial").asBoolean())
      <p><a role="button" href="/new-campaign?segment=${Display.text(json, "segment")}&amp;model=${Display.text(json, "model")}">Plan a campaign</a></p>
    @endif
  @endif
</div>
`)
