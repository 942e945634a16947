@import com.fasterxml.jackson.databind.JsonNode
@import dev.shortlist.console.Show
@param JsonNode reports
<table>
  <thead><tr><th>Report</th><th>Campaign</th><th>Sent</th><th>Outcomes</th><th class="number">Response</th><th class="number">Uplift</th></tr></thead>
  <tbody>
  @for(JsonNode each : reports)
    <tr>
      <td><a href="/reports/${Show.text(each, "report")}">Report ${Show.text(each, "report")}</a>@if(each.path("provisional").asBoolean()) (provisional)@endif</td>
      <td>${Show.text(each, "campaign")}</td><td>${Show.text(each, "date")}</td><td>${Show.text(each, "outcomes/source")}</td>
      <td class="number">${Show.percent(each, "treated/response_rate")}</td><td class="number">${Show.number(each, "treated/uplift", "%+.2f%%")}</td>
    </tr>
  @endfor
  </tbody>
</table>
