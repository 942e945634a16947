@import com.fasterxml.jackson.databind.JsonNode
@import dev.shortlist.access.Role
@import dev.shortlist.console.Display
@import dev.shortlist.console.PageContext
@param PageContext view
@param JsonNode json
<div data-depths="${json.has("depths") ? json.path("depths").toString() : null}" data-evaluation="${Display.text(json, "evaluation")}">
  @template.parts.waterfall(json = json)
</div>
@if(json.path("draft").asBoolean())
  <p class="warning">These rules are not saved. Save them to release this list.</p>
@elseif(view.may(Role.ANALYST))
  <form hx-post="/campaigns/${Display.text(json, "campaign")}/releases" class="release">
    <input type="hidden" name="date" value="${Display.text(json, "date")}"><input type="hidden" name="preview" value="${Display.text(json, "preview")}">
    <details>
      <summary>Corrections and exceptions</summary>
      @template.parts.check(label = "Replace the release that stands for this date", name = "revise")
      @template.parts.field(label = "Allow what would stop the release", name = "allow[]", hint = "The name that the warning gives, if you have checked it.")
    </details>
    <p class="actions"><button>Release for ${Display.text(json, "date")}</button></p>
  </form>
@endif
