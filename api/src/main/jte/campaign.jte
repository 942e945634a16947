@import dev.shortlist.access.Role
@import dev.shortlist.campaign.definition.Campaign
@import dev.shortlist.campaign.definition.Exclusion
@import dev.shortlist.campaign.definition.RunChoice
@import dev.shortlist.console.Display
@import dev.shortlist.console.PageContext
@import java.util.List
@param PageContext view
@param Campaign campaign
@param List<String> segments
@param List<String> models
@param String name = ""
@param String version = ""
!{var exists = !name.isEmpty(); var cut = campaign.cut(); var cap = campaign.contactCap();}
@template.parts.layout(view = view, title = exists ? "Campaign " + name : "New campaign", section = "Campaigns", body = @`
<div class="grid">
  <article>
    <form id="rules" hx-post="/campaigns">
      @if(exists)
        <input type="hidden" name="name" value="${name}"><input type="hidden" name="version" value="${version}">
      @else
        @template.parts.field(label = "Campaign name", name = "name", required = true)
      @endif
      <div class="grid">
        @if(campaign.runChoice() instanceof RunChoice.Fixed fixed)
          @template.parts.field(label = "Run", name = "run", value = Display.text(fixed.run()))
        @elseif(campaign.runChoice() instanceof RunChoice.Latest latest)
          @template.parts.select(label = "Segment", name = "segment", choices = segments, value = latest.segment())
          @template.parts.select(label = "Model", name = "model", choices = models, value = latest.model())
        @endif
      </div>
      <h2>How deep</h2>
      <div class="grid">
        @for(String top : cut.top().isEmpty() ? List.of("") : Display.texts(cut.top()))
          @template.parts.field(label = "Top (a share or a count)", name = "top[]", value = top)
        @endfor
        @template.parts.field(label = "Control (a share)", name = "control", value = Display.text(campaign.control()))
      </div>
      <div id="depth" hidden>
        <label>Depth<input type="range" min="1" max="100"></label>
        <output class="answer"></output>
      </div>
      <h2>Leave out</h2>
      <div id="exclusions">
        @for(int i = 0; i < campaign.exclude().size(); i++)
          @template.parts.exclusion(index = i, rule = campaign.exclude().get(i), segments = segments)
        @endfor
      </div>
      <template>@template.parts.exclusion(index = 0, rule = new Exclusion("", null, null, null, null, null, null, false, false), segments = segments)</template>
      <p><button type="button" class="plain" data-add>Add an exclusion</button></p>
      <div class="grid" data-group="contact_cap">
        @template.parts.field(label = "Most contacts", name = "contact_cap.contacts", value = cap == null ? "" : Display.text(cap.contacts()))
        @template.parts.field(label = "In so many days", name = "contact_cap.days", value = cap == null ? "" : Display.text(cap.days()))
      </div>
      @template.parts.field(label = "One per", name = "one_per", value = Display.text(campaign.onePer()), hint = "A kept column, such as the household")
      <details open="${cut.minScore() != null || cut.maxScore() != null || cut.budget() != null || cut.per() != null || !campaign.cells().isEmpty()}">
        <summary>Budget, groups, cells and ties</summary>
        <div class="grid">
          @template.parts.field(label = "Lowest score", name = "min_score", value = Display.text(cut.minScore()))
          @template.parts.field(label = "Highest score", name = "max_score", value = Display.text(cut.maxScore()))
        </div>
        <div class="grid">
          @template.parts.field(label = "Budget", name = "budget", value = Display.text(cut.budget()))
          @template.parts.field(label = "Cost per contact", name = "cost_per_contact", value = Display.text(cut.costPerContact()))
        </div>
        <div class="grid">
          @template.parts.field(label = "Cut within each", name = "per", value = Display.text(cut.per()), hint = "A kept column")
          @template.parts.select(label = "Ties at the cutoff", name = "ties", choices = List.of("break", "include"), value = Display.text(cut.ties()))
        </div>
        <label>Cells<textarea name="cells{}" rows="2">${Display.lines(campaign.cells())}</textarea><small>One on each line: a = 50%</small></label>
        @template.parts.field(label = "Oldest run to release", name = "max_age", value = Display.text(campaign.maxAge()), hint = "Such as 7d")
      </details>
      @if(view.may(Role.ANALYST))<p class="actions"><button>Save campaign</button></p>@endif
    </form>
  </article>
  @template.parts.previewPane(form = "rules")
</div>
`)
