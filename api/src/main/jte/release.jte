@import com.fasterxml.jackson.databind.JsonNode
@import dev.shortlist.access.Role
@import dev.shortlist.console.Display
@import dev.shortlist.console.PageContext
@param PageContext view
@param JsonNode json
!{var url = "/releases/" + json.path("release"); var stands = !Display.text(json, "status").equals("cancelled");}
@template.parts.layout(view = view, title = "Release " + json.path("release"), section = "Campaigns", body = @`
  <p class="lead">
    @template.parts.status(status = Display.text(json, "status"))
    <a href="/campaigns/${Display.text(json, "campaign")}">${Display.text(json, "campaign")}</a> for ${Display.text(json, "date")}, revision ${Display.text(json, "revision")}.
    @if(json.hasNonNull("replaced_by"))It was replaced by <a href="/releases/${Display.text(json, "replaced_by")}">release ${Display.text(json, "replaced_by")}</a>.@endif
    @if(json.path("pruned").asBoolean())Only its contact history is left.@endif
  </p>
  <div class="grid">
    <article>@template.parts.waterfall(json = json)</article>
    <div>
      @if(stands && view.may(Role.ANALYST) && !json.path("pruned").asBoolean())
        <article>
          <h2>The list</h2>
          <p>${Display.count(json, "count")} customers, without the controls. Under a consent rule, whoever has opted out since is withheld@if(json.path("withheld").asLong() > 0): ${Display.count(json, "withheld")} so far@endif.</p>
          <form method="get" action="${url}/audience">
            <details>
              <summary>Exceptions</summary>
              @template.parts.field(label = "Allow an exclusion that looks broken", name = "allow[]", hint = "Its name, if you have checked its feed.")
            </details>
            <p class="actions"><button>Download CSV</button></p>
          </form>
          <form hx-post="${url}/cancel" hx-confirm="Cancel only a release that was not sent. It will no longer count as a contact.">
            @template.parts.check(label = "Its list was downloaded, but nobody was sent it", name = "confirm")
            <p class="actions"><button class="outline secondary">Cancel as unsent</button></p>
          </form>
        </article>
      @endif
      <article hidden="${!view.may(Role.ANALYST)}">
        <h2>Why this customer?</h2>
        <form hx-post="${url}/customer" hx-target="#why">
          @template.parts.field(label = "Key", name = "key", required = true)
          <p class="actions"><button class="outline">Explain</button></p>
        </form>
        <div id="why" aria-live="polite"></div>
      </article>
    </div>
  </div>
  @if(stands)
    <article>
      <h2>Did it pay?</h2>
      @if(!json.path("reports").isEmpty())
        @template.parts.reports(reports = json.path("reports"))
      @endif
      <form hx-post="${url}/reports" hidden="${!view.may(Role.ANALYST)}">
        <div class="grid">
          @template.parts.select(label = "Outcomes", name = "outcomes", choices = Display.names(json.path("sources")))
          @template.parts.field(label = "Days", name = "days", value = "30")
          @template.parts.field(label = "Rows where", name = "response", hint = "If not all are responses")
          @template.parts.field(label = "Date column", name = "date_column", hint = "If not date")
          @template.parts.field(label = "Value column", name = "value", hint = "If not value or amount")
        </div>
        <p class="actions"><button>Report</button></p>
      </form>
    </article>
  @endif
`)
