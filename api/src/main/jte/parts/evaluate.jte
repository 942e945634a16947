@import com.fasterxml.jackson.databind.JsonNode
@import dev.shortlist.console.Display
@param JsonNode json
<article>
  <h2>Evaluations</h2>
  @if(!json.path("evaluations").isEmpty())
    @template.parts.evaluations(evaluations = json.path("evaluations"))
  @endif
  <details>
    <summary>Compare this run with known outcomes</summary>
    <form hx-post="/runs/${Display.text(json, "run")}/evaluations">
      <div class="grid">
        @template.parts.select(label = "Outcomes", name = "outcomes", choices = Display.names(json.path("sources")))
        @template.parts.field(label = "A response is a row where", name = "response", required = true, hint = "Such as amount > 0")
        @template.parts.field(label = "Treated are the rows where", name = "treated", hint = "For uplift, from a random trial")
      </div>
      <div class="grid">
        @template.parts.field(label = "Cost of a contact", name = "cost")
        @template.parts.field(label = "Value of a response", name = "response_value")
        @template.parts.field(label = "Or its column", name = "value")
        @template.parts.field(label = "Beside run", name = "against", hint = "Its number")
      </div>
      <p class="actions"><button>Evaluate</button></p>
    </form>
  </details>
</article>
