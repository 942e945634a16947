@import dev.shortlist.console.Choices
@import dev.shortlist.console.PageContext
@import dev.shortlist.run.store.Run
@import dev.shortlist.service.RecoveryOptions
@import dev.shortlist.service.RunView
@import java.util.List
@param PageContext view
@param RunView run
@param RecoveryOptions recovery
@param Choices choices
@param List<String> removed
<article>
  <p class="error">${run.error() != null ? run.error() : "This run was " + run.status() + ", and published nothing."}</p>
  @if(!removed.isEmpty())
    <p>Its ${String.join(" and its ", removed)} ${removed.size() == 1 ? "has" : "have"} been removed since, so it cannot be resumed.</p>
  @elseif(recovery.outdated())
    <p>Its source or segment has changed since. Run it again to read them as they are now.</p>
  @elseif(run.segment() != null && run.status() == Run.Status.FAILED)
    <p>If the data is at fault, fix <a href="/sources/${run.source()}">the source</a> or <a href="/segments/${run.segment()}">the segment</a>, and run it again.</p>
  @endif
  @if(recovery.resumable() && (recovery.loosenable().isEmpty() ? view.may().changeOrStartJobs() : view.may().controlRun(run.author())).isGranted())
    <form hx-post="/runs/${run.run()}/resume">
      @if(recovery.loosenable().contains("max_rejects"))@template.parts.field(label = "Most rejects", name = "max_rejects", required = true, hint = "Such as 5%")@endif
      @if(recovery.loosenable().contains("allow_shrink"))@template.parts.check(label = "The segment has really shrunk", name = "allow_shrink")@endif
      <p class="actions"><button class="outline">${recovery.loosenable().isEmpty() ? "Resume" : "Resume with the looser check"}</button></p>
    </form>
  @endif
</article>
@if(run.segment() != null && !removed.contains("segment") && run.modelVersion() != null && view.may().changeOrStartJobs().isGranted())
  @template.parts.start(action = "Run again", segments = List.of(run.segment()), models = choices.models(), model = recovery.model())
@endif
