@import dev.shortlist.campaign.measure.Measurements
@import dev.shortlist.campaign.measure.Report
@import dev.shortlist.console.Display
@import dev.shortlist.display.Numbers
@import java.util.List
@param List<Measurements.Stored<Report>> reports
<table>
  <thead><tr><th>Report</th><th>Campaign</th><th>Sent</th><th>Outcomes</th><th class="number">Response</th><th class="number">Uplift</th></tr></thead>
  <tbody>
  @for(var each : reports)
    !{var report = each.found(); var treated = report.treated();}
    <tr>
      <td><a href="/reports/${each.id()}">Report ${each.id()}</a>@if(report.period().provisional()) (provisional)@endif@if(report.cancelled()) (release cancelled)@endif</td>
      <td>${report.campaign()}</td><td>${Display.text(report.date())}</td><td>${report.outcomes().source()}</td>
      <td class="number">${Numbers.percent(treated.rate() == null ? null : treated.rate().value())}</td><td class="number">${Numbers.format(treated.rateUplift() == null ? null : treated.rateUplift().value(), "%+.2f%%")}</td>
    </tr>
  @endfor
  </tbody>
</table>
