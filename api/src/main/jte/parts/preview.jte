@import dev.shortlist.campaign.definition.Campaign
@import dev.shortlist.console.Display
@import dev.shortlist.console.PageContext
@import dev.shortlist.json.Json
@import dev.shortlist.service.PreviewView
@param PageContext view
@param PreviewView preview
@param Campaign campaign
@param Long standing = null
!{var date = Display.text(preview.summary().date()); var totals = preview.summary().totals();}
<div data-depths="${preview.depths() == null ? null : Json.write(preview.depths())}" data-selected="${totals.selected()}" data-cutoff="${totals.cutoff()}" data-evaluation="${Display.text(preview.evaluation())}">
  @template.parts.waterfall(summary = preview.summary(), detectable = preview.power() == null ? null : preview.power().detectableUplift())
</div>
@for(var rule : campaign.exclude())
  @if(Display.text(rule.where()).matches("(?s).*['\"].*") && totals.steps().stream().anyMatch(step -> step.step().equals(rule.title()) && step.removed() == step.unknown()))
    <p class="warning">The exclusion “${rule.name()}” matches nobody here. Text matches only in its exact letter case.</p>
  @endif
@endfor
@if(standing != null)<p class="answer"><a href="/releases/${standing}">Release ${standing}</a> already exists for ${date}.</p>@endif
@if(Boolean.TRUE.equals(preview.draft()))
  <p class="warning">These rules are not saved. Only saved rules can be released.</p>
@elseif(view.may().release().isGranted())
  <form hx-post="/campaigns/${preview.summary().campaign()}/releases" class="release">
    <input type="hidden" name="date" value="${date}"><input type="hidden" name="preview" value="${preview.fingerprint()}"><input type="hidden" name="standing" value="${Display.text(standing)}">
    <details open="${standing != null}">
      <summary>Corrections and exceptions</summary>
      @template.parts.check(label = "Replace the release that exists for this date", name = "revise")
      @template.parts.check(label = "I have checked, go ahead", name = "confirm")
      <p class="muted"><small>Tick this too if that release was downloaded or exported, but nobody was sent it.</small></p>
      @template.parts.area(label = "Allow what looks broken", name = "allow[*]", hint = "The names that the warnings give, one on each line, if you have checked them.")
    </details>
    <p class="actions"><button>Release for ${date}</button></p>
  </form>
@endif
