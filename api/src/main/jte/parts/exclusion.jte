@import dev.shortlist.campaign.definition.Exclusion
@import dev.shortlist.console.Display
@import java.util.List
@param String row
@param List<String> segments
@param Exclusion rule
!{var prefix = row + ".";}
<fieldset data-row="${row}" class="rule">
  <div class="grid">
    <label>Those where<textarea name="${prefix}where" rows="1" spellcheck="false">${rule.where()}</textarea></label>
    @template.parts.select(label = "Or those in segment", name = prefix + "segment", choices = segments, value = Display.text(rule.segment()), none = "")
  </div>
  <div class="grid">
    @template.parts.field(label = "Reason", name = prefix + "name", value = List.of(Display.text(rule.where()), Display.text(rule.segment()), "release " + rule.release(), "campaign " + rule.campaign()).contains(Display.text(rule.name())) ? "" : Display.text(rule.name()))
    @template.parts.channel(label = "Leave them out of", name = prefix + "channel", value = rule.channel(), none = "every channel")
  </div>
  @template.parts.check(label = "Consent: test again at each download", name = prefix + "consent", checked = rule.consent())
  <details open="${rule.release() != null || rule.campaign() != null || rule.matchOn() != null}">
    <summary>More</summary>
    <div class="grid">
      @template.parts.field(label = "Or those in release", name = prefix + "release", value = Display.text(rule.release()))
      @template.parts.field(label = "Match on kept column", name = prefix + "match_on", value = Display.text(rule.matchOn()))
    </div>
    <div class="grid">
      @template.parts.field(label = "Or those selected by campaign", name = prefix + "campaign", value = Display.text(rule.campaign()))
      @template.parts.field(label = "Look-back in days", name = prefix + "days", value = Display.text(rule.days()))
    </div>
    @template.parts.check(label = "The segment may be empty", name = prefix + "may_be_empty", checked = rule.mayBeEmpty())
  </details>
  <button type="button" class="plain" data-remove>Remove this exclusion</button>
</fieldset>
