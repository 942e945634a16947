@import com.fasterxml.jackson.databind.JsonNode
@import dev.shortlist.console.Display
@param JsonNode reports
<table>
  <thead><tr><th>Report</th><th>Campaign</th><th>Sent</th><th>Outcomes</th><th class="number">Response</th><th class="number">Uplift</th></tr></thead>
  <tbody>
  @for(JsonNode each : reports)
    <tr>
      <td><a href="/reports/${Display.text(each, "report")}">Report ${Display.text(each, "report")}</a>@if(each.path("provisional").asBoolean()) (provisional)@endif</td>
      <td>${Display.text(each, "campaign")}</td><td>${Display.text(each, "date")}</td><td>${Display.text(each, "outcomes/source")}</td>
      <td class="number">${Display.percent(each, "treated/response_rate")}</td><td class="number">${Display.number(each, "treated/uplift", "%+.2f%%")}</td>
    </tr>
  @endfor
  </tbody>
</table>
