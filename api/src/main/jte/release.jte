@import dev.shortlist.campaign.measure.Measurements
@import dev.shortlist.campaign.measure.Report
@import dev.shortlist.console.Display
@import dev.shortlist.console.PageContext
@import dev.shortlist.display.Numbers
@import dev.shortlist.display.Sentences
@import dev.shortlist.service.ReleaseView
@import java.util.List
@param PageContext view
@param ReleaseView release
@param List<String> sources
@param List<Measurements.Stored<Report>> reports
!{var url = "/releases/" + release.release(); var approval = release.approval(); var cleared = !release.isCancelled() && !release.isPending(); var hasList = view.may().exportLists().isGranted() && !release.pruned();}
@template.parts.layout(view = view, title = "Release " + release.release(), section = "Campaigns", body = @`
  <div id="${release.status()}" data-live="3" data-page="${url}">
    <p class="lead">
      @template.parts.status(status = Display.status(release))
      <a href="/campaigns/${release.summary().campaign()}?date=${Display.text(release.summary().date())}">${release.summary().campaign()}</a> for ${Display.text(release.summary().date())}, revision ${release.revision()}@if(release.author() != null), by ${release.author()}@endif.
      @if(release.replacedBy() != null)It was replaced by <a href="/releases/${release.replacedBy()}">release ${release.replacedBy()}</a>.@endif
      @if(release.isPending())It waits for an analyst or an admin other than its author to approve it.@endif
      @if(approval != null && approval.by() != null)${Sentences.decision(approval, approval.by(), Display.time(approval.at()))}@endif
      @if(release.exportedAt() != null)Its list was first exported at ${Display.time(release.exportedAt())}.@endif
      @if(release.pruned())Only its contact history is left.@endif
    </p>
    <dl class="facts">
      @template.parts.fact(label = "To contact", value = Numbers.count(release.count()))
      @template.parts.fact(label = "Of them withheld", value = Numbers.count(release.withheld()))
      @if(release.withheld() > 0)@template.parts.fact(label = "Not withheld", value = Numbers.count(release.count() - release.withheld()))@endif
      @template.parts.fact(label = "Undelivered", value = Numbers.count(release.undelivered()))
      @if(release.erased() > 0)@template.parts.fact(label = "Erased", value = Numbers.count(release.erased()))@endif
    </dl>
  </div>
  @if(release.isPending() && hasList)
    <article><h2>Review</h2><div hx-post="${url}/review" hx-trigger="load" hx-disinherit="*"><p aria-busy="true">Drawing a sample</p></div></article>
  @endif
  <div class="grid">
    <article>@template.parts.waterfall(summary = release.summary())</article>
    <div>
      @if(release.mayBeApprovedBy(view.caller()))
        <article>
          <h2>Your decision</h2>
          <form hx-post="${url}/approve">
            <input type="hidden" name="checksum" value="${release.checksum()}">
            @if(release.revision() > 1)@template.parts.confirm(meaning = "The release that this one revises was exported meanwhile, but nobody was sent it.")@endif
            <p class="actions"><button>Approve</button></p>
          </form>
          <hr>
          <form hx-post="${url}/reject">
            @template.parts.field(label = "Reason for rejecting", name = "reason", required = true)
            <p class="actions"><button class="outline secondary">Reject</button></p>
          </form>
        </article>
      @endif
      @if(cleared && hasList)
        <article>
          <h2>The list</h2>
          <p class="muted">The list leaves out the control group. Each download tests the consent rules again, and withholds whoever has opted out since.</p>
          <form method="get" action="${url}/audience">
            <details>
              <summary>Exceptions</summary>
              @template.parts.area(label = "Allow what looks broken", name = "allow[*]", hint = "The names that the error gives, one on each line, if you have checked them.")
            </details>
            <p class="actions"><button>Download CSV</button> <button class="outline" name="format" value="xlsx">Download for Excel</button></p>
          </form>
          <form hx-post="${url}/review" hx-target="#review"><p class="actions"><button class="plain">Show a sample, and what has changed</button></p></form>
          <div id="review" aria-live="polite"></div>
        </article>
      @endif
      @if(view.may().seeCustomers().isGranted())
        <article>
          <h2>Why this customer?</h2>
          <form hx-post="${url}/customer" hx-target="#why">
            @template.parts.field(label = "Key", name = "key", required = true)
            <p class="actions"><button class="outline">Explain</button></p>
          </form>
          <div id="why" aria-live="polite"></div>
        </article>
      @endif
      @if(cleared && view.may().loadBounces().isGranted())
        <article>
          <h2>Bounces</h2>
          <form hx-post="${url}/undelivered" hx-ext="file-body">
            <label>File of the keys that were undelivered<input type="file" class="drop" required></label>
            <details>
              <summary>How the file is written</summary>
              <div class="grid">
                @template.parts.field(label = "Key column", name = "key", hint = "If not named as in the list")
                @template.parts.field(label = "Encoding", name = "encoding", hint = "If not UTF-8")
                @template.parts.field(label = "Sheet", name = "sheet")
              </div>
            </details>
            @template.parts.confirm(meaning = "All the keys in the file have really bounced.")
            <p class="actions"><button class="outline">Note the bounces</button></p>
          </form>
        </article>
      @endif
    </div>
  </div>
  @if(hasList)
    <article>
      <h2>Who is on it?</h2>
      <form hx-post="${url}/profile" hx-target="#profile"><p class="actions"><button class="outline">Compare them with the rest</button></p></form>
      <div id="profile" aria-live="polite"></div>
    </article>
  @endif
  @if(!reports.isEmpty() || (cleared && view.may().report().isGranted()))
    <article>
      <h2>Did it pay?</h2>
      @if(!reports.isEmpty())@template.parts.reports(reports = reports)@endif
      @if(cleared && view.may().report().isGranted())
        <form hx-post="${url}/reports">
          @template.parts.outcomeFields(sources = sources, period = @`@template.parts.field(label = "Days", name = "days", value = "30", hint = "After the send date")`)
          <p class="actions"><button>Report</button></p>
        </form>
      @endif
    </article>
  @endif
  @if(!release.isCancelled() && hasList)
    <article>
      <h2>If it is not sent</h2>
      <form hx-post="${url}/cancel" hx-confirm="Cancel only a release that was not sent. It will no longer count as a contact.">
        @template.parts.confirm(meaning = "Its list was downloaded, but nobody was sent it.")
        <p class="actions"><button class="outline secondary">Cancel as unsent</button></p>
      </form>
    </article>
  @endif
`)
