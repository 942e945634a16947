@import dev.shortlist.campaign.definition.Schedule
@import dev.shortlist.console.Display
@import dev.shortlist.console.PageContext
@param PageContext view
@param Schedule saved
!{var schedule = saved != null ? saved : Schedule.at("", "", null);}
<details open="${saved != null}">
  <summary>Schedule</summary>
  <div class="grid">
    @template.parts.field(label = "When", name = "schedule.cron", value = schedule.cron(), list = "times", hint = "Minute, hour, day, month and weekday: 0 6 * * MON is Mondays at 6:00")
    @template.parts.field(label = "Time zone", name = "schedule.zone", value = schedule.zone(), hint = "Such as Europe/Berlin, if not the workspace's")
  </div>
  <datalist id="times">
    <option value="0 6 * * MON">Mondays at 6:00</option>
    <option value="0 6 * * MON-FRI">Weekdays at 6:00</option>
    <option value="0 6 1 * *">The first of each month at 6:00</option>
  </datalist>
  @template.parts.field(label = "Most rejects in its runs", name = "schedule.max_rejects", value = Display.text(schedule.maxRejects()), hint = "If not 1%")
  @if(view.may().manageDelivery().isGranted())
    @template.parts.field(label = "Export to", name = "schedule.out", value = Display.text(schedule.out()), hint = "A path on the server, such as outbox/{campaign}-{date}.csv. Only admins can change a campaign that has a path, a table or a webhook.")
    <div class="grid">
      @template.parts.field(label = "Or to the table", name = "schedule.out_table", value = Display.text(schedule.outTable()), hint = "A database source and a table, such as crm:offer")
      @template.parts.field(label = "Table for all the scores", name = "schedule.scores_table", value = Display.text(schedule.scoresTable()), hint = "Such as crm:scores, if they are wanted")
    </div>
    @template.parts.check(label = "Replace tables that Shortlist did not create", name = "schedule.replace_table", checked = schedule.replaceTable())
    @template.parts.field(label = "Webhook", name = "schedule.notify", value = Display.text(schedule.webhook()), hint = "Once it is saved, only its host is shown")
    @template.parts.field(label = "Webhook format", name = "schedule.notify_format", value = Display.text(schedule.notifyFormat()), hint = "slack, teams, google_chat or json, if the webhook's host does not show which")
  @endif
  <p class="muted">Each time, the server scores the segment and makes a release. Empty these fields to stop that.</p>
</details>
