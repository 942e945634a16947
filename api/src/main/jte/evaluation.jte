@import dev.shortlist.campaign.measure.Evaluation
@import dev.shortlist.campaign.measure.Measurements
@import dev.shortlist.console.Display
@import dev.shortlist.console.PageContext
@import dev.shortlist.display.Arms
@import dev.shortlist.display.Grids
@import dev.shortlist.display.Numbers
@import dev.shortlist.json.Json
@import java.util.List
@param PageContext view
@param Measurements.Stored<Evaluation> stored
!{var evaluation = stored.found(); var figures = evaluation.figures(); var against = evaluation.against(); var best = figures.curves().bestDepth();}
!{var runs = against == null ? List.of(figures) : List.of(figures, against);}
@template.parts.layout(view = view, title = "Evaluation " + stored.id(), section = "Results", body = @`
  <p class="lead"><a href="/runs/${figures.run()}">Run ${figures.run()}</a> with ${figures.model()}, @if(against != null)beside <a href="/runs/${against.run()}">run ${against.run()}</a> with ${against.model()}, @endif@if(figures.segment() != null)on segment ${figures.segment()}, @endif against ${evaluation.outcomes().source()}.</p>
  <article>
    <h2>What it assumes</h2>
    <ul>
      <li>@if(evaluation.response() == null)Every row is a response.@else A response is a row where <code>${evaluation.response()}</code>.@endif</li>
      <li>${evaluation.window() == null ? "Outcomes of any date count." : evaluation.window().sentence()}</li>
      @if(evaluation.treatedWhere() != null)<li>The treated are the rows where <code>${evaluation.treatedWhere()}</code>, so only added responses earn a profit.</li>@endif
      <li>@if(evaluation.cost() != null)A contact costs ${Display.value(evaluation.cost())}.@else No cost of a contact was given, so there is no profit.@endif</li>
      @if(evaluation.responseValue() != null)
        <li>A response is worth ${Display.value(evaluation.responseValue())}.</li>
      @elseif(evaluation.valueColumn() != null)
        <li>A response is worth its <code>${evaluation.valueColumn()}</code>.</li>
      @endif
    </ul>
    @template.parts.warnings(warnings = evaluation.warnings())
  </article>
  <dl class="facts">
    @template.parts.fact(label = "Customers", value = Numbers.count(figures.totals().customers()))
    @template.parts.fact(label = "Responded", value = Numbers.percent(figures.totals().responseRate()))
    @for(var run : runs)
      !{var of = against == null ? "" : " of " + run.model() + ", run " + run.run(); var peak = run.curves().bestDepth();}
      @template.parts.fact(label = "AUC" + of, value = Numbers.format(run.curves().auc(), "%.3f"))
      @template.parts.fact(label = "KS" + of, value = Numbers.format(run.curves().ks(), "%.3f"))
      @if(peak != null)
        @template.parts.fact(label = "Best depth" + of, value = Numbers.percent(peak.through().depth()))
        @template.parts.fact(label = against == null ? "Profit there" : "Best profit" + of, value = Numbers.money(peak.through().profit()))
      @endif
    @endfor
    @if(against != null)@template.parts.fact(label = "In both top " + evaluation.overlap().top() + " lists", value = Numbers.percent(evaluation.overlap().share()))@endif
  </dl>
  <div class="pairs" data-json="${Json.write(runs)}">
    <article>@template.parts.chart(kind = "gain", title = "Gain: the responders that each depth reaches")</article>
    <article>@template.parts.chart(kind = "lift", title = "Cumulative lift: down to each depth, over a random choice")</article>
    @if(best != null)<article>@template.parts.chart(kind = "profit", title = "Profit by depth")</article>@endif
    @if(figures.trial() != null)<article>@template.parts.chart(kind = "qini", title = "Qini: the responders that treatment added")</article>@endif
  </div>
  @for(var run : runs)
    <article>
      <h2>Deciles of run ${run.run()}, with ${run.model()}</h2>
      @template.parts.grid(grid = Grids.bins("decile", run.deciles()))
    </article>
  @endfor
  @if(figures.trial() != null)
    @template.parts.arms(arms = Arms.of(figures.trial()))
  @endif
  @template.parts.outcomes(outcomes = evaluation.outcomes(), warnings = List.of())
  @if(view.may().removeResults().isGranted())@template.parts.remove(path = "/evaluations/" + stored.id(), what = "evaluation")@endif
`)
