@import dev.shortlist.console.Display
@import dev.shortlist.console.PageContext
@import dev.shortlist.registry.ModelDetails
@import java.util.List
@param PageContext view
@param List<ModelDetails> models
@template.parts.layout(view = view, title = "Models", section = "Models", body = @`
  <article>
    @if(models.isEmpty())
      <p class="empty">There are no models yet. ${view.may().changeModels().isGranted() ? "Drop a model file below, or write a formula." : "Ask the model team to upload a model file."}</p>
    @else
      <table>
        <thead><tr><th>Model</th><th>Version in use</th><th>Ranks by</th><th>Engine</th><th>Added</th></tr></thead>
        <tbody>
        @for(var model : models.stream().map(ModelDetails::current).toList())
          <tr><td><a href="/models/${model.name()}">${model.name()}</a></td><td>${model.version()}</td><td>${model.description().ranksBy()}</td><td>${model.description().engine()}</td><td>${Display.time(model.addedAt())}</td></tr>
        @endfor
        </tbody>
      </table>
    @endif
  </article>
  @template.parts.pager(view = view, shown = models.size())
  @if(view.may().changeModels().isGranted())
    <article><h2>Add a model</h2>@template.parts.addModel(name = "")</article>
    <article><h2>Or write a formula</h2>@template.parts.addFormula(name = "")</article>
  @endif
`)
