@import dev.shortlist.access.Role
@import dev.shortlist.campaign.measure.Measurements
@import dev.shortlist.campaign.measure.Report
@import dev.shortlist.console.Display
@import dev.shortlist.console.PageContext
@import dev.shortlist.display.Numbers
@import dev.shortlist.service.ReleaseView
@import java.util.List
@param PageContext view
@param ReleaseView release
@param List<String> sources
@param List<Measurements.Stored<Report>> reports
!{var url = "/releases/" + release.release(); var stands = !release.isCancelled();}
@template.parts.layout(view = view, title = "Release " + release.release(), section = "Campaigns", body = @`
  <p class="lead">
    @template.parts.status(status = Display.text(release.status()))
    <a href="/campaigns/${release.summary().campaign()}">${release.summary().campaign()}</a> for ${Display.text(release.summary().date())}, revision ${release.revision()}.
    @if(release.replacedBy() != null)It was replaced by <a href="/releases/${release.replacedBy()}">release ${release.replacedBy()}</a>.@endif
    @if(release.isPending())Someone other than its author must approve it, on the command line or over REST.@endif
    @if(release.pruned())Only its contact history is left.@endif
  </p>
  <div class="grid">
    <article>@template.parts.waterfall(summary = release.summary())</article>
    <div>
      @if(stands && view.may(Role.ANALYST) && !release.pruned())
        <article>
          <h2>The list</h2>
          <p>${Numbers.count(release.count())} customers, without the controls. Under a consent rule, whoever has opted out since is withheld@if(release.withheld() > 0): ${Numbers.count(release.withheld())} so far@endif.</p>
          <form method="get" action="${url}/audience" hidden="${release.isPending()}">
            <details>
              <summary>Exceptions</summary>
              @template.parts.field(label = "Allow what looks broken", name = "allow[]", hint = "Its name, if you have checked its feed.")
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
  @if(stands && !release.isPending())
    <article>
      <h2>Did it pay?</h2>
      @if(!reports.isEmpty())
        @template.parts.reports(reports = reports)
      @endif
      <form hx-post="${url}/reports" hidden="${!view.may(Role.ANALYST)}">
        <div class="grid">
          @template.parts.select(label = "Outcomes", name = "outcomes", choices = sources)
          @template.parts.field(label = "Days", name = "days", value = "30")
          @template.parts.field(label = "Rows where", name = "response", hint = "If not all are responses")
          @template.parts.field(label = "Date column", name = "date_column", hint = "If not date")
          @template.parts.field(label = "Value column", name = "value", hint = "If not value or amount")
          @template.parts.field(label = "Margin", name = "margin", hint = "Such as 30%, for the ROI")
        </div>
        <p class="actions"><button>Report</button></p>
      </form>
    </article>
  @endif
`)
