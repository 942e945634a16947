@import java.util.List
@param List<String> segments
@param List<String> models
<article>
  <h2>Start a run</h2>
  @if(segments.isEmpty() || models.isEmpty())
    <p class="empty">A run scores a segment with a model.
      @if(segments.isEmpty())<a href="/segments">Make a segment</a> first.@endif
      @if(models.isEmpty())The model team must <a href="/models">add a model</a>.@endif
    </p>
  @else
    <form hx-post="/runs">
      <div class="grid">
        @template.parts.select(label = "Segment", name = "segment", choices = segments)
        @template.parts.select(label = "Model", name = "model", choices = models)
      </div>
      <p class="actions"><button>Start run</button> @template.parts.check(label = "Read everything, not only what changed", name = "full")</p>
    </form>
  @endif
</article>
