@import dev.shortlist.campaign.measure.Evaluation
@import dev.shortlist.campaign.measure.Measurements
@import dev.shortlist.console.Display
@import dev.shortlist.display.Numbers
@import java.util.List
@param List<Measurements.Stored<Evaluation>> evaluations
<table>
  <thead><tr><th>Evaluation</th><th>Run</th><th>Model</th><th>Outcomes</th><th class="number">Responders</th><th class="number">AUC</th><th>Made</th></tr></thead>
  <tbody>
  @for(var each : evaluations)
    !{var figures = each.found().figures();}
    <tr>
      <td><a href="/evaluations/${each.id()}">Evaluation ${each.id()}</a></td>
      <td>${figures.run()}</td><td>${figures.model()}</td><td>${each.found().outcomes().source()}</td>
      <td class="number">${Numbers.count(figures.totals().responders())}</td><td class="number">${Numbers.format(figures.curves().auc(), "%.3f")}</td><td>${Display.time(each.createdAt())}</td>
    </tr>
  @endfor
  </tbody>
</table>
