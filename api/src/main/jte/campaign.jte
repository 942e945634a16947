@import dev.shortlist.campaign.definition.Campaign
@import dev.shortlist.campaign.definition.RunChoice
@import dev.shortlist.console.Choices
@import dev.shortlist.console.Display
@import dev.shortlist.console.Lines
@import dev.shortlist.console.PageContext
@import dev.shortlist.service.ReleaseView
@import dev.shortlist.service.ScheduleService
@import java.util.List
@import java.util.Map
@param PageContext view
@param Campaign campaign
@param Choices choices
@param String today
@param String name = ""
@param String version = ""
@param String refusal = ""
@param List<ReleaseView> releases = List.of()
@param ScheduleService.View schedule = null
!{var exists = !name.isEmpty(); var cut = campaign.cut();  var runs = campaign.runChoice();}
!{var scoresFrom = runs instanceof RunChoice.Fixed ? "run" : runs instanceof RunChoice.Offers ? "offers" : campaign.hasModel() ? "model" : "none";}
@template.parts.layout(view = view, title = exists ? "Campaign " + name : "New campaign", section = "Campaigns", body = @`
@if(!refusal.isEmpty())<p class="warning">${refusal}@if(view.may().planCampaigns().isGranted()) You can try other rules in the preview, and release the saved ones.@endif</p>@endif
<div class="grid" data-form-scope>
  <article>
    <form id="rules" hx-post="/campaigns" hx-include="#when" autocomplete="off" data-draft>
      @if(exists)
        <input type="hidden" name="name" value="${name}"><input type="hidden" name="version" value="${version}">
      @else
        @template.parts.field(label = "Campaign name", name = "name", required = true)
      @endif
      <fieldset disabled="${!view.may().planCampaigns().isGranted()}">
        @template.parts.select(label = "Scores from", name = "scores_from", choices = List.of("model", "offers", "run", "none"), value = scoresFrom,
            labels = Map.of("model", "The newest run with one model", "offers", "The newest runs of several offers", "run", "One run, whatever is scored later", "none", "No model: everyone, or a random sample"))
        <div class="grid">
          <fieldset data-for="model offers none">@template.parts.select(label = "Segment", name = "segment", choices = choices.segments(), value = runs instanceof RunChoice.OfSegment latest ? latest.segment() : "")</fieldset>
          <fieldset data-for="model">@template.parts.select(label = "Model", name = "model", choices = choices.models(), value = runs instanceof RunChoice.Latest one ? one.model() : "")</fieldset>
          <fieldset data-for="run">@template.parts.field(label = "Run number", name = "run", value = runs instanceof RunChoice.Fixed fixed ? Display.text(fixed.run()) : "")</fieldset>
        </div>
        @template.parts.channel(label = "Channel", name = "channel", value = campaign.channel(), none = "not stated: the rules of every channel apply")
        <fieldset data-for="offers">@template.parts.offers(campaign = campaign, choices = choices)</fieldset>
        <h2>How many</h2>
        <fieldset data-for="model run none">
          <div class="grid">
            @for(String top : cut.top().isEmpty() ? List.of("") : Display.texts(cut.top()))
              @template.parts.field(label = "Top (a share or a count)", name = "top[]", value = top)
            @endfor
            @template.parts.field(label = "Cost per contact", name = "cost_per_contact", value = Display.text(cut.costPerContact()))
          </div>
          <div id="depth" hidden>
            <label hidden="${!view.may().planCampaigns().isGranted()}">Depth<input type="range" min="1" max="100"></label>
            <output class="answer"></output>
          </div>
        </fieldset>
        <div class="grid">
          @template.parts.field(label = "Budget", name = "budget", value = Display.text(cut.budget()))
          @template.parts.field(label = "Control (a share)", name = "control", value = Display.text(campaign.control()))
        </div>
        <h2>Leave out</h2>
        @template.parts.exclusions(rules = campaign.exclude(), segments = choices.segments())
        @template.parts.caps(caps = campaign.contactCaps())
        @template.parts.field(label = "One per", name = "one_per", value = Display.text(campaign.onePer()), hint = "A kept column, such as the household")
        <details open="${cut.minScore() != null || cut.maxScore() != null || cut.per() != null || cut.includesTies() || !campaign.cells().isEmpty()}">
          <summary>Scores, groups, ties and cells</summary>
          <fieldset data-for="model run">
            <div class="grid">
              @template.parts.field(label = "Lowest score", name = "min_score", value = Display.text(cut.minScore()))
              @template.parts.field(label = "Highest score", name = "max_score", value = Display.text(cut.maxScore()))
            </div>
            <div class="grid">
              @template.parts.field(label = "Select separately within each", name = "per", value = Display.text(cut.per()), hint = "A kept column")
              @template.parts.select(label = "Ties at the cutoff", name = "ties", choices = List.of("break", "include"), value = Display.text(cut.ties()))
            </div>
          </fieldset>
          @template.parts.area(label = "Cells", name = "cells{}", value = Lines.of(campaign.cells()), hint = "One on each line: a = 50%")
          @template.parts.field(label = "Oldest run to release", name = "max_age", value = Display.text(campaign.maxAge()), hint = "Such as 7d")
        </details>
        @template.parts.fileLayout(saved = campaign.layout(), sources = choices.sources())
        @template.parts.schedule(view = view, saved = campaign.schedule())
      </fieldset>
      @if(refusal.isEmpty())<p class="actions"><button>Save campaign</button></p>@endif
    </form>
  </article>
  @if(view.may().changeOrStartJobs().isGranted())
    <article>
      <h2>Preview</h2>
      @if(exists && runs instanceof RunChoice.OfSegment)
        <form hx-post="/campaigns/${name}/runs"><p><button class="plain">${campaign.hasModel() ? "Score the saved segment again, with all its models" : "Read the saved segment again"}</button></p></form>
      @endif
      <div class="grid" id="when">
        @template.parts.field(label = "Send date", name = "date", type = "date", value = view.asked("date").isEmpty() ? today.toString() : view.asked("date"))
        @template.parts.field(label = "Expected response", name = "expected_rate", value = view.asked("expected_rate"), hint = "Such as 2%, to size the control")
      </div>
      <div id="preview" aria-live="polite" hx-post="/preview" hx-include="#rules, #when" hx-disinherit="*" hx-sync="this:queue last" hx-trigger="load, refresh"><p aria-busy="true">Applying the rules</p></div>
    </article>
  @endif
</div>
@if(schedule != null)@template.parts.firings(view = view, schedule = schedule)@endif
@if(exists)
  <article>
    <h2>Its releases</h2>
    @if(releases.isEmpty())<p class="empty">There are none yet.</p>@else @template.parts.releases(releases = releases)@endif
    @template.parts.pager(view = view, shown = releases.size())
  </article>
  @if(refusal.isEmpty())@template.parts.remove(path = "/campaigns/" + name, what = "campaign")@endif
@endif
`)
