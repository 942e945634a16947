@import dev.shortlist.console.Display
@import dev.shortlist.service.ScheduleService
@param ScheduleService.View schedule
<article>
  <h2>Its schedule</h2>
  <p>It goes out next on ${Display.due(schedule.next())}, ${schedule.zone()}.</p>
  @if(!schedule.firings().isEmpty())
    <table>
      <thead><tr><th>Due</th><th>Status</th><th>Outcome</th></tr></thead>
      <tbody>
      @for(var firing : schedule.firings())
        <tr>
          <td>${Display.due(firing.due())}</td><td>@template.parts.status(status = Display.text(firing.status()))</td>
          <td class="prose">@if(firing.release() != null)<a href="/releases/${firing.release()}">Release ${firing.release()}</a> @endif${firing.error()}</td>
        </tr>
      @endfor
      </tbody>
    </table>
  @endif
</article>
