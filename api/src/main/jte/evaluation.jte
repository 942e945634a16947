@import com.fasterxml.jackson.databind.JsonNode
@import dev.shortlist.console.Show
@import dev.shortlist.console.Visit
@import dev.shortlist.json.Json
@import dev.shortlist.service.Figure
@import java.util.List
@param Visit visit
@param JsonNode json
!{var runs = json.has("against") ? List.of(json, json.path("against")) : List.of(json);}
@template.parts.layout(visit = visit, title = "Evaluation " + json.path("evaluation"), section = "Results", body = @`
  <p class="lead"><a href="/runs/${Show.text(json, "run")}">Run ${Show.text(json, "run")}</a> with ${Show.text(json, "model")}, against the rows of ${Show.text(json, "outcomes/source")} where <code>${Show.text(json, "response")}</code>.</p>
  <dl class="facts">
    @template.parts.fact(label = "Customers", value = Show.count(json, "customers"))
    @template.parts.fact(label = "Responded", value = Show.percent(json, "response_rate"))
    @template.parts.fact(label = "AUC", value = Show.number(json, "auc", "%.3f"))
    @template.parts.fact(label = "AUC of run " + Show.text(json, "against/run"), value = Show.number(json, "against/auc", "%.3f"))
    @template.parts.fact(label = "KS", value = Show.number(json, "ks", "%.3f"))
    @template.parts.fact(label = "Best depth", value = Show.percent(json, "best_depth/depth"))
    @template.parts.fact(label = "Profit there", value = Show.number(json, "best_depth/profit", Figure.MONEY))
    @template.parts.fact(label = "In both top " + Show.text(json, "overlap/top") + " lists", value = Show.percent(json, "overlap/share"))
  </dl>
  <div class="pairs" data-json="${Json.tree(runs).toString()}">
    <article>@template.parts.chart(kind = "gain", title = "Gain: the responders that each depth reaches")</article>
    <article>@template.parts.chart(kind = "lift", title = "Lift over a random choice")</article>
    @if(json.has("best_depth"))<article>@template.parts.chart(kind = "profit", title = "Profit by depth")</article>@endif
    @if(json.has("qini"))<article>@template.parts.chart(kind = "qini", title = "Qini: the responders that treatment added")</article>@endif
  </div>
  @for(JsonNode run : runs)
    <article>
      <h2>Deciles of run ${Show.text(run, "run")}</h2>
      @template.parts.figures(heading = "decile", rows = Figure.binsOf(run, "decile"), figures = Figure.BIN)
    </article>
  @endfor
  @if(json.has("treated"))
    @template.parts.arms(json = json)
  @endif
  @template.parts.outcomes(json = json)
`)
