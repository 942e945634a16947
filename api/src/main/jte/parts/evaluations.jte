@import com.fasterxml.jackson.databind.JsonNode
@import dev.shortlist.console.Show
@param JsonNode evaluations
<table>
  <thead><tr><th>Evaluation</th><th>Run</th><th>Model</th><th>Outcomes</th><th class="number">Responders</th><th class="number">AUC</th><th>Made</th></tr></thead>
  <tbody>
  @for(JsonNode each : evaluations)
    <tr>
      <td><a href="/evaluations/${Show.text(each, "evaluation")}">Evaluation ${Show.text(each, "evaluation")}</a></td>
      <td>${Show.text(each, "run")}</td><td>${Show.text(each, "model")}</td><td>${Show.text(each, "outcomes/source")}</td>
      <td class="number">${Show.count(each, "responders")}</td><td class="number">${Show.number(each, "auc", "%.3f")}</td><td>${Show.time(each, "created_at")}</td>
    </tr>
  @endfor
  </tbody>
</table>
