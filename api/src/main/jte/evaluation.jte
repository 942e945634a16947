@import com.fasterxml.jackson.databind.JsonNode
@import dev.shortlist.console.Display
@import dev.shortlist.console.PageContext
@import dev.shortlist.json.Json
@import dev.shortlist.service.Figure
@import java.util.List
@param PageContext view
@param JsonNode json
!{var runs = json.has("against") ? List.of(json, json.path("against")) : List.of(json);}
@template.parts.layout(view = view, title = "Evaluation " + json.path("evaluation"), section = "Results", body = @`
  <p class="lead"><a href="/runs/${Display.text(json, "run")}">Run ${Display.text(json, "run")}</a> with ${Display.text(json, "model")}, against the rows of ${Display.text(json, "outcomes/source")} where <code>${Display.text(json, "response")}</code>.</p>
  <dl class="facts">
    @template.parts.fact(label = "Customers", value = Display.count(json, "customers"))
    @template.parts.fact(label = "Responded", value = Display.percent(json, "response_rate"))
    @template.parts.fact(label = "AUC", value = Display.number(json, "auc", "%.3f"))
    @template.parts.fact(label = "AUC of run " + Display.text(json, "against/run"), value = Display.number(json, "against/auc", "%.3f"))
    @template.parts.fact(label = "KS", value = Display.number(json, "ks", "%.3f"))
    @template.parts.fact(label = "Best depth", value = Display.percent(json, "best_depth/depth"))
    @template.parts.fact(label = "Profit there", value = Display.number(json, "best_depth/profit", Figure.MONEY))
    @template.parts.fact(label = "In both top " + Display.text(json, "overlap/top") + " lists", value = Display.percent(json, "overlap/share"))
  </dl>
  <div class="pairs" data-json="${Json.tree(runs).toString()}">
    <article>@template.parts.chart(kind = "gain", title = "Gain: the responders that each depth reaches")</article>
    <article>@template.parts.chart(kind = "lift", title = "Lift over a random choice")</article>
    @if(json.has("best_depth"))<article>@template.parts.chart(kind = "profit", title = "Profit by depth")</article>@endif
    @if(json.has("qini"))<article>@template.parts.chart(kind = "qini", title = "Qini: the responders that treatment added")</article>@endif
  </div>
  @for(JsonNode run : runs)
    <article>
      <h2>Deciles of run ${Display.text(run, "run")}</h2>
      @template.parts.figures(heading = "decile", rows = Figure.binsOf(run, "decile"), figures = Figure.BIN)
    </article>
  @endfor
  @if(json.has("treated"))
    @template.parts.arms(json = json)
  @endif
  @template.parts.outcomes(json = json)
`)
