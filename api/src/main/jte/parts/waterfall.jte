@import com.fasterxml.jackson.databind.JsonNode
@import com.fasterxml.jackson.databind.node.ObjectNode
@import dev.shortlist.console.Show
@param JsonNode json
<dl class="facts">
  @template.parts.fact(label = "Scored", value = Show.count(json, "scored"))
  @template.parts.fact(label = "Selected", value = Show.count(json, "selected"))
  @template.parts.fact(label = "Control", value = Show.count(json, "control"))
  @template.parts.fact(label = "Cutoff", value = Show.score(json, "cutoff"))
</dl>
@template.parts.warnings(json = json)
@template.parts.chart(kind = "waterfall", title = "What each rule removes", data = json.<ObjectNode>deepCopy().retain("scored", "waterfall"))
<table class="numbers">
  <thead><tr><th>rule</th><th>removed</th><th>of them not judged</th><th>remaining</th></tr></thead>
  <tbody>
  @for(JsonNode step : json.path("waterfall"))
    <tr><td>${Show.text(step, "step")}</td><td>${Show.count(step, "removed")}</td><td>${Show.count(step, "unknown")}</td><td>${Show.count(step, "remaining")}</td></tr>
  @endfor
  </tbody>
</table>
<p class="muted">
  From <a href="/runs/${Show.text(json, "run")}">run ${Show.text(json, "run")}</a> with ${Show.model(json)}.
  @for(var cell : json.path("cells").properties())Cell ${cell.getKey()} has ${Show.count(json.path("cells"), cell.getKey())}. @endfor
  @if(json.at("/ties/at_cutoff").asLong() > 1)${Show.count(json, "ties/at_cutoff")} share the cutoff, and ${Show.count(json, "ties/selected")} of them are in.@endif
  @if(json.hasNonNull("detectable_uplift"))The control can detect an uplift of ${Show.percent(json, "detectable_uplift")} or more.@endif
</p>
