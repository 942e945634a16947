@import dev.shortlist.campaign.measure.Evaluation
@import dev.shortlist.campaign.measure.Measurements
@import dev.shortlist.campaign.measure.Report
@import dev.shortlist.console.Display
@import dev.shortlist.console.FirstSteps
@import dev.shortlist.console.PageContext
@import dev.shortlist.service.ReleaseView
@import dev.shortlist.service.RunView
@import dev.shortlist.service.ScheduleService
@import java.util.List
@param PageContext view
@param FirstSteps steps
@param List<ReleaseView> releases
@param List<ReleaseView> rejected
@param List<RunView> failedRuns
@param List<ScheduleService.View> schedules
@param List<Measurements.Stored<Evaluation>> evaluations
@param List<Measurements.Stored<Report>> reports
!{var mine = releases.stream().filter(release -> release.mayBeApprovedBy(view.caller())).toList(); var others = releases.stream().filter(release -> !mine.contains(release)).toList();}
!{var failedSchedules = schedules.stream().filter(schedule -> !schedule.firings().isEmpty() && schedule.firings().get(0).error() != null).toList();}
@template.parts.layout(view = view, title = "Home", section = "Home", body = @`
<div id="home" data-live="10">
  @if(view.may().changeOrStartJobs().isGranted() && !(view.may().release().isGranted() ? steps.release() : steps.run()))
    <article>
      <h2>From a file to ${view.may().release().isGranted() ? "a list" : "scores"}</h2>
      <ol>
        @template.parts.step(done = steps.source(), path = "/sources", link = "Upload a file", rest = "of customers, with a key column.")
        @template.parts.step(done = steps.segment(), path = "/segments", link = "Make a segment", rest = view.may().querySource(false).isGranted() ? "of those who are to be scored." : "of your file. An analyst makes those of other sources.")
        @template.parts.step(done = steps.model(), path = "/models", link = "Add a model", rest = view.may().changeModels().isGranted() ? "as a file or a formula." : "as a file or a formula: the model team or an admin does that.")
        @template.parts.step(done = steps.run(), path = "/runs", link = "Start a run", rest = "to score and rank the segment.")
        @if(view.may().planCampaigns().isGranted())@template.parts.step(done = steps.campaign(), path = "/campaigns", link = "Plan a campaign", rest = "with its depth, exclusions and control.")@endif
        @if(view.may().release().isGranted())@template.parts.step(done = false, path = "/campaigns", link = "Release it", rest = "and download the list.")@endif
      </ol>
    </article>
  @endif
  @if(!mine.isEmpty())<article><h2>Waiting for your approval</h2>@template.parts.releases(releases = mine)</article>@endif
  @if(!failedRuns.isEmpty() || !failedSchedules.isEmpty() || !rejected.isEmpty())
    <article>
      <h2>What failed</h2>
      @for(var release : rejected)
        <p><a href="/releases/${release.release()}">Release ${release.release()}</a> of ${release.summary().campaign()} was rejected by ${release.approval().by()}. ${release.approval().reason()}</p>
      @endfor
      @for(var schedule : failedSchedules)
        <p><a href="/campaigns/${schedule.campaign()}">The schedule of ${schedule.campaign()}</a>, due ${Display.due(schedule.firings().get(0).due())}: ${schedule.firings().get(0).error()}</p>
      @endfor
      @for(var run : failedRuns)<p><a href="/runs/${run.run()}">Run ${run.run()}</a> of ${run.segment()} with ${run.modelTitle()}: ${run.error()}</p>@endfor
    </article>
  @endif
  @if(steps.campaign() || steps.release())
    <article>
      <h2>What goes out next</h2>
      @if(others.isEmpty() && schedules.isEmpty())<p class="empty">No release is cleared for today or later, and no campaign has a schedule.</p>@endif
      @if(!others.isEmpty())@template.parts.releases(releases = others)@endif
      @for(var schedule : schedules)<p><a href="/campaigns/${schedule.campaign()}">${schedule.campaign()}</a> is due on ${Display.due(schedule.next())}, ${schedule.zone()}.</p>@endfor
    </article>
  @endif
  @if(!reports.isEmpty() || !evaluations.isEmpty())
    <article>
      <h2>Recent results</h2>
      @if(!reports.isEmpty())@template.parts.reports(reports = reports)@endif
      @if(!evaluations.isEmpty())@template.parts.evaluations(evaluations = evaluations)@endif
    </article>
  @endif
</div>
`)
