@import com.fasterxml.jackson.databind.JsonNode
@import com.fasterxml.jackson.databind.node.ObjectNode
@import dev.shortlist.console.Display
@import dev.shortlist.service.Figure
@param JsonNode json
<dl class="facts">
  @template.parts.fact(label = "Scored", value = Display.count(json, "scored"))
  @template.parts.fact(label = "Selected", value = Display.count(json, "selected"))
  @template.parts.fact(label = "Control", value = Display.count(json, "control"))
  @if(!json.has("group_count"))@template.parts.fact(label = "Cutoff", value = Display.score(json, "cutoff"))@endif
  @if(json.has("spend"))@template.parts.fact(label = "Spend", value = Display.number(json, "spend", Figure.MONEY))@endif
</dl>
@template.parts.warnings(json = json)
@template.parts.chart(kind = "waterfall", title = "What each rule removes", data = json.<ObjectNode>deepCopy().retain("scored", "waterfall"))
<table class="numbers">
  <thead><tr><th>rule</th><th>removed</th><th>of them not judged</th><th>by a loose match</th><th>remaining</th></tr></thead>
  <tbody>
  @for(JsonNode step : json.path("waterfall"))
    <tr><td>${Display.text(step, "step")}</td><td>${Display.count(step, "removed")}</td><td>${Display.count(step, "unknown")}</td><td>${Display.count(step, "loose")}</td><td>${Display.count(step, "remaining")}</td></tr>
  @endfor
  </tbody>
</table>
@if(json.has("groups"))
  <div class="overflow-auto" tabindex="0" role="region" aria-label="The cut in each group">
    <table class="numbers">
      <thead><tr><th>group</th><th>eligible</th><th>selected</th><th>cutoff</th><th>at the cutoff</th><th>of them in</th>@if(json.has("spend"))<th>spend</th>@endif</tr></thead>
      <tbody>
      @for(JsonNode group : json.path("groups"))
        <tr><td>${Display.text(group, "group")}</td><td>${Display.count(group, "eligible")}</td><td>${Display.count(group, "selected")}</td><td>${Display.score(group, "cutoff")}</td><td>${Display.count(group, "ties/at_cutoff")}</td><td>${Display.count(group, "ties/selected")}</td>@if(json.has("spend"))<td>${Display.number(group, "spend", Figure.MONEY)}</td>@endif</tr>
      @endfor
      </tbody>
    </table>
  </div>
  @if(json.path("group_count").asLong() > json.path("groups").size())<p class="muted">These are the largest of ${Display.count(json, "group_count")} groups.</p>@endif
@endif
<p class="muted">
  From <a href="/runs/${Display.text(json, "run")}">run ${Display.text(json, "run")}</a> with ${Display.model(json)}.
  @for(var cell : json.path("cells").properties())Cell ${cell.getKey()} has ${Display.count(json.path("cells"), cell.getKey())}. @endfor
  @if(json.at("/ties/at_cutoff").asLong() > 1)${Display.count(json, "ties/at_cutoff")} share the cutoff, and ${Display.count(json, "ties/selected")} of them are in.@endif
  @if(json.hasNonNull("detectable_uplift"))The control can detect an uplift of ${Display.percent(json, "detectable_uplift")} or more.@endif
</p>
