@import dev.shortlist.console.Choices
@import dev.shortlist.console.Display
@import dev.shortlist.console.PageContext
@import dev.shortlist.display.Numbers
@import dev.shortlist.service.RunView
@import java.util.List
@param PageContext view
@param List<RunView> runs
@param Choices choices
@template.parts.layout(view = view, title = "Runs", section = "Runs", body = @`
  @if(view.may().changeOrStartJobs().isGranted())@template.parts.start(segments = choices.segments(), models = choices.models(), segment = view.asked("segment"), model = view.asked("model"))@endif
  <div id="runs" data-live="2">
  @if(!runs.isEmpty())
    <article>
      <table>
        <thead><tr><th>Run</th><th>Status</th><th>Segment</th><th>Model</th><th class="number">Scored</th><th class="number">Rejected</th><th>Read at</th></tr></thead>
        <tbody>
        @for(var run : runs)
          !{var rows = run.result() == null ? null : run.result().rows().totals();}
          <tr>
            <td><a href="/runs/${run.run()}">Run ${run.run()}</a></td>
            <td>@template.parts.status(status = Display.text(run.status()))</td>
            <td>${run.segment()}@if(run.trial()) (trial)@endif</td><td>${run.modelTitle()}</td>
            <td class="number">${Numbers.count(rows == null ? null : rows.scored())}</td><td class="number">${Numbers.count(rows == null ? null : rows.rejected())}</td><td>${Display.time(run.asOf())}</td>
          </tr>
        @endfor
        </tbody>
      </table>
    </article>
  @endif
  @template.parts.pager(view = view, shown = runs.size())
  </div>
`)
