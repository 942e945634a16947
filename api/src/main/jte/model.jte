@import dev.shortlist.console.Display
@import dev.shortlist.console.PageContext
@import dev.shortlist.registry.ModelDetails
@import java.util.List
@import java.util.Map
@param PageContext view
@param ModelDetails model
@param int inUse
@param List<String> segments
!{var name = model.current().name(); var reference = model.current().toString(); var file = model.current().description();}
@template.parts.layout(view = view, title = "Model " + reference, section = "Models", body = @`
  <dl class="facts">
    @template.parts.fact(label = model.current().ascending() ? "Ranks, lowest first, by" : "Ranks, highest first, by", value = Display.text(file.ranksBy()))
    @template.parts.fact(label = "Engine", value = Display.text(file.engine()))
    @template.parts.fact(label = "Test rows in the file", value = file.verified() ? "passed" : "none")
  </dl>
  @if(inUse != model.current().version())
    <p class="warning">This version is not in use. Runs, campaigns and schedules that name ${name} take <a href="/models/${name}">version ${inUse}</a>, until another is made the champion.</p>
  @endif
  @if(file.formula() != null)<p>The formula is <code>${file.formula()}</code>.@if(!file.parts().isEmpty()) It uses ${String.join(", ", file.parts())}.@endif</p>@endif
  @if(file.conversion() != null)<p>It was converted from a file of ${file.conversion().library()}.</p>@endif
  @for(String note : file.notes())<p>${note}</p>@endfor
  @if(file.engineReason() != null)<p class="muted">Why this engine: ${file.engineReason()}.</p>@endif
  @if(file.ranksBy() == null)
    <p class="warning">This model cannot score until a modeler chooses what it ranks by.</p>
  @endif
  <div class="grid">
    <article>
      <h2>Inputs, and one record to try</h2>
      <form hx-post="/models/${reference}/score" hx-target="#score">
        @for(int i = 0; i < file.inputs().size(); i++)
          !{var input = file.inputs().get(i); var values = Display.texts(input.validValues());}
          @if(values.isEmpty())
            @template.parts.field(label = Display.text(input.name()), name = "input_" + i, hint = Display.text(input.type()) + (input.validRange() != null ? ", in " + Display.text(input.validRange()) : ""))
          @else
            @template.parts.select(label = Display.text(input.name()), name = "input_" + i, choices = values, none = "missing")
          @endif
        @endfor
        @if(view.may().changeOrStartJobs().isGranted())<p class="actions"><button class="outline">Score</button></p>@endif
        <div id="score" aria-live="polite" data-until-input></div>
      </form>
    </article>
    <div>
      <article>
        <h2>Versions</h2>
        <p class="muted">Runs take the champion, or the newest version if there is none.</p>
        <form hx-post="/models/${name}/champion">
          <table>
            <thead><tr><th>Version</th><th>Ranks by</th><th>Added</th><th>Aliases</th></tr></thead>
            <tbody>
            @for(var version : model.versions())
              !{var number = version.version();}
              <tr>
                <td><a href="/models/${name + "@" + number}">Version ${number}</a></td>
                <td>${version.ranksBy()}@if(version.ascending()), lowest first@endif</td>
                <td>${Display.time(version.addedAt())}</td>
                <td>
                  @for(var alias : model.aliases().entrySet())
                    @if(alias.getValue() == number)@template.parts.status(status = alias.getKey())@endif
                  @endfor
                  @if(view.may().changeModels().isGranted() && model.aliases().getOrDefault("champion", 0) != number)
                    <button class="plain" name="version" value="${number}">Make champion</button>
                  @endif
                </td>
              </tr>
            @endfor
            </tbody>
          </table>
          @if(view.may().changeModels().isGranted())@template.parts.confirm(meaning = "A version may become the champion though it cannot score the segments that use the model.")@endif
        </form>
      </article>
      @if(view.may().changeModels().isGranted())
        @if(file.formula() == null)
          <article>
            <h2>What to rank by</h2>
            <form hx-post="/models/${reference}/ranking">
              <div class="grid">
                @template.parts.select(label = "Class", name = "class", choices = file.classes(), value = Display.text(model.current().classLabel()), none = "")
                @template.parts.select(label = "Or output", name = "output", choices = file.outputs(), value = Display.text(model.current().output()), none = "")
                @template.parts.select(label = "Best score", name = "ascending", choices = List.of("false", "true"), value = Display.text(model.current().ascending()), labels = Map.of("false", "Highest", "true", "Lowest"))
              </div>
              <p class="actions"><button class="outline">Save as a new version</button></p>
            </form>
          </article>
        @else
          <article><h2>Change the formula</h2>@template.parts.addFormula(name = name, formula = file.formula())</article>
        @endif
        <article><h2>Add a version</h2>@template.parts.addModel(name = name)</article>
      @endif
    </div>
  </div>
  @if(file.ranksBy() != null && view.may().changeOrStartJobs().isGranted())@template.parts.start(segments = segments, models = List.of(reference))@endif
  @if(view.may().changeModels().isGranted())@template.parts.remove(path = "/models/" + name, what = "model with all its versions")@endif
`)
