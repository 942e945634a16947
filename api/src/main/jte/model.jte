@import com.fasterxml.jackson.databind.JsonNode
@import dev.shortlist.access.Role
@import dev.shortlist.console.Display
@import dev.shortlist.console.PageContext
@param PageContext view
@param JsonNode json
!{var name = Display.text(json, "name"); var reference = name + "@" + json.path("version");}
@template.parts.layout(view = view, title = "Model " + reference, section = "Models", body = @`
  <dl class="facts">
    @template.parts.fact(label = json.path("ascending").asBoolean() ? "Ranks, lowest first, by" : "Ranks, highest first, by", value = Display.text(json, "ranks_by"))
    @template.parts.fact(label = "Engine", value = Display.text(json, "engine"))
    @template.parts.fact(label = "Test rows in the file", value = json.path("verified").asBoolean() ? "passed" : "none")
  </dl>
  <p class="muted">Why this engine: ${Display.text(json, "engine_reason")}.</p>
  @if(!json.hasNonNull("ranks_by"))
    <p class="warning">Upload it again, and say what to rank by: ${String.join(", ", Display.including(Display.texts(json.path("classes")), Display.texts(json.path("outputs"))))}.</p>
  @endif
  <div class="grid">
    <article>
      <h2>Inputs, and one record to try</h2>
      <form hx-post="/models/${reference}/score" hx-target="#score">
        @for(int i = 0; i < json.path("inputs").size(); i++)
          !{var input = json.path("inputs").path(i); var values = Display.texts(input.path("valid_values"));}
          @if(values.isEmpty())
            @template.parts.field(label = Display.text(input, "name"), name = "input_" + i, hint = Display.text(input, "type") + (input.has("valid_range") ? ", in " + Display.text(input, "valid_range") : ""))
          @else
            @template.parts.select(label = Display.text(input, "name"), name = "input_" + i, choices = values, none = "missing")
          @endif
        @endfor
        <p class="actions"><button class="outline">Score</button></p>
      </form>
      <div id="score" aria-live="polite"></div>
    </article>
    <div>
      <article>
        <h2>Versions</h2>
        <table>
          <thead><tr><th>Version</th><th>Added</th><th>Aliases</th></tr></thead>
          <tbody>
          @for(JsonNode version : json.path("versions"))
            !{var number = Display.text(version, "version");}
            <tr>
              <td><a href="/models/${name + "@" + number}">Version ${number}</a></td>
              <td>${Display.time(version, "added_at")}</td>
              <td>
                @for(var alias : json.path("aliases").properties())
                  @if(alias.getValue().asText().equals(number))@template.parts.status(status = alias.getKey())@endif
                @endfor
                @if(view.may(Role.MODELER) && !Display.text(json, "aliases/champion").equals(number))
                  <form hx-post="/models/${name}/champion"><input type="hidden" name="version" value="${number}"><button class="plain">Make champion</button></form>
                @endif
              </td>
            </tr>
          @endfor
          </tbody>
        </table>
        <p class="muted">Runs take the champion, or the newest version if there is none.</p>
      </article>
      @if(view.may(Role.MODELER))
        <article><h2>Add a version</h2>@template.parts.addModel(name = name)</article>
      @endif
    </div>
  </div>
`)
