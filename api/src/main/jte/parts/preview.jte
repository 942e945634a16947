@import dev.shortlist.access.Role
@import dev.shortlist.console.Display
@import dev.shortlist.console.PageContext
@import dev.shortlist.json.Json
@import dev.shortlist.service.PreviewView
@param PageContext view
@param PreviewView preview
<div data-depths="${preview.depths() == null ? null : Json.write(preview.depths())}" data-evaluation="${Display.text(preview.evaluation())}">
  @template.parts.waterfall(summary = preview.summary(), detectable = preview.power() == null ? null : preview.power().detectableUplift())
</div>
@if(Boolean.TRUE.equals(preview.draft()))
  <p class="warning">These rules are not saved. Save them to release this list.</p>
@elseif(view.may(Role.ANALYST))
  <form hx-post="/campaigns/${preview.summary().campaign()}/releases" class="release">
    <input type="hidden" name="date" value="${Display.text(preview.summary().date())}"><input type="hidden" name="preview" value="${preview.fingerprint()}">
    <details>
      <summary>Corrections and exceptions</summary>
      @template.parts.check(label = "Replace the release that stands for this date", name = "revise")
      @template.parts.field(label = "Allow what looks broken", name = "allow[]", hint = "The name that the warning gives, if you have checked it.")
    </details>
    <p class="actions"><button>Release for ${Display.text(preview.summary().date())}</button></p>
  </form>
@endif
