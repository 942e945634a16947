@import dev.shortlist.console.Display
@import dev.shortlist.console.PageContext
@import dev.shortlist.service.ScheduleService
@param PageContext view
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
          <td class="prose">
            @if(firing.release() != null)<a href="/releases/${firing.release()}">Release ${firing.release()}</a> @endif${firing.error()}
            @if(schedule.canRetry(firing) && view.may().retrySchedule().isGranted())
              <form hx-post="/campaigns/${schedule.campaign()}/retry"><input type="hidden" name="date" value="${Display.text(firing.due().toLocalDate())}"><p class="actions"><button class="outline">Retry this date</button></p></form>
            @endif
          </td>
        </tr>
      @endfor
      </tbody>
    </table>
  @endif
</article>
