@import dev.shortlist.service.EvaluationService
@import dev.shortlist.campaign.measure.Evaluation
@import dev.shortlist.campaign.measure.Measurements
@import dev.shortlist.console.Display
@import dev.shortlist.console.PageContext
@import java.util.List
@param PageContext view
@param long run
@param List<Measurements.Stored<Evaluation>> evaluations
@param List<EvaluationService.Choices> evaluable
<article>
  <h2>Evaluations</h2>
  @if(!evaluations.isEmpty())
    @template.parts.evaluations(evaluations = evaluations)
  @endif
  @for(var allowed : view.may().changeOrStartJobs().isGranted() ? evaluable : List.<EvaluationService.Choices>of())
    !{var others = Display.titles(allowed.against());}
    <details>
      <summary>Compare this run with known outcomes@if(evaluable.size() > 1 && allowed.sumsValues()) from a file of your own@endif</summary>
      <form hx-post="/runs/${run}/evaluations">
        <div class="grid">
          @template.parts.select(label = "Outcomes", name = "outcomes", choices = allowed.outcomes(), none = "")
          @template.parts.field(label = "A response is a row where", name = "response", hint = "Such as amount > 0, if not every row")
          @template.parts.field(label = "Treated are the rows where", name = "treated", hint = "For uplift, from a random trial")
        </div>
        <div class="grid">
          @template.parts.field(label = "Count outcomes from", name = "from", type = "date", hint = "For a run as of a day, the day after")
          @template.parts.field(label = "For how many days", name = "days", hint = "If not 30")
          @template.parts.field(label = "Date column", name = "date_column", hint = "If there are several")
        </div>
        <div class="grid">
          @template.parts.field(label = "Cost of a contact", name = "cost")
          @template.parts.field(label = "Value of a response", name = "response_value")
          @if(allowed.sumsValues())@template.parts.field(label = "Or its column", name = "value")@endif
          @template.parts.select(label = "Compare with run", name = "against", none = "", choices = List.copyOf(others.keySet()), labels = others)
        </div>
        <p class="actions"><button>Evaluate</button></p>
      </form>
    </details>
  @endfor
</article>
