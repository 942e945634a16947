@import java.util.List
@param List<String> segments
@param List<String> models
@param String segment = ""
@param String model = ""
@param String action = "Start a run"
<article>
  <h2>${action}</h2>
  @if(segments.isEmpty() || models.isEmpty())
    <p class="empty">A run scores a segment with a model.
      @if(segments.isEmpty())<a href="/segments">Make a segment</a> first.@endif
      @if(models.isEmpty())The model team must <a href="/models">add a model</a>.@endif
    </p>
  @else
    <form hx-post="/runs">
      <div class="grid">
        @template.parts.select(label = "Segment", name = "segment", choices = segments, value = segment)
        @template.parts.select(label = "Model", name = "model", choices = models, value = model, hint = "A name without a number is the version in use.")
      </div>
      <details>
        <summary>Options</summary>
        @template.parts.check(label = "Read everything, not only what changed", name = "full")
        @template.parts.field(label = "Most rejects", name = "max_rejects", hint = "Such as 5%, if not 1%")
        @template.parts.field(label = "As of", name = "as_of", type = "date", hint = "For a backtest: the day that current_date means")
      </details>
      <p class="actions"><button>${action}</button></p>
    </form>
  @endif
</article>
