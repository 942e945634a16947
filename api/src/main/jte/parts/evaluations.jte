@import com.fasterxml.jackson.databind.JsonNode
@import dev.shortlist.console.Display
@param JsonNode evaluations
<table>
  <thead><tr><th>Evaluation</th><th>Run</th><th>Model</th><th>Outcomes</th><th class="number">Responders</th><th class="number">AUC</th><th>Made</th></tr></thead>
  <tbody>
  @for(JsonNode each : evaluations)
    <tr>
      <td><a href="/evaluations/${Display.text(each, "evaluation")}">Evaluation ${Display.text(each, "evaluation")}</a></td>
      <td>${Display.text(each, "run")}</td><td>${Display.text(each, "model")}</td><td>${Display.text(each, "outcomes/source")}</td>
      <td class="number">${Display.count(each, "responders")}</td><td class="number">${Display.number(each, "auc", "%.3f")}</td><td>${Display.time(each, "created_at")}</td>
    </tr>
  @endfor
  </tbody>
</table>
