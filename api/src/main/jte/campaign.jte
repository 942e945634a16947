@import com.fasterxml.jackson.databind.JsonNode
@import dev.shortlist.access.Role
@import dev.shortlist.console.Display
@import dev.shortlist.console.PageContext
@import dev.shortlist.service.CampaignService
@import java.util.List
@param PageContext view
@param JsonNode json
!{var segments = Display.names(json.path("segments")); var exists = json.has("name");}
@template.parts.layout(view = view, title = exists ? "Campaign " + Display.text(json, "name") : "New campaign", section = "Campaigns", body = @`
<div class="grid">
  <article>
    <form id="rules" hx-post="/campaigns">
      @if(exists)
        <input type="hidden" name="name" value="${Display.text(json, "name")}"><input type="hidden" name="version" value="${Display.text(json, "version")}">
      @else
        @template.parts.field(label = "Campaign name", name = "name", required = true)
      @endif
      <div class="grid">
        @if(json.has("run"))
          @template.parts.field(label = "Run", name = "run", value = Display.text(json, "run"))
        @else
          @template.parts.select(label = "Segment", name = "segment", choices = segments, value = Display.text(json, "segment"))
          @template.parts.select(label = "Model", name = "model", choices = Display.names(json.path("models")), value = Display.text(json, "model"))
        @endif
      </div>
      <h2>How deep</h2>
      <div class="grid">
        @for(String top : json.path("top").isEmpty() ? List.of(exists ? "" : "30%") : Display.texts(json.path("top")))
          @template.parts.field(label = "Top (a share or a count)", name = "top[]", value = top)
        @endfor
        @template.parts.field(label = "Control (a share)", name = "control", value = exists ? Display.text(json, "control") : "10%")
      </div>
      <div id="depth" hidden>
        <label>Depth<input type="range" min="1" max="100"></label>
        <output class="answer"></output>
      </div>
      <h2>Leave out</h2>
      <div id="exclusions">
        @for(int i = 0; i < json.path("exclude").size(); i++)
          @template.parts.exclusion(index = i, rule = json.path("exclude").path(i), segments = segments)
        @endfor
      </div>
      <template>@template.parts.exclusion(index = 0, rule = json.path("none"), segments = segments)</template>
      <p><button type="button" class="plain" data-add>Add an exclusion</button></p>
      <div class="grid" data-group="contact_cap">
        @template.parts.field(label = "Most contacts", name = "contact_cap.contacts", value = Display.text(json, "contact_cap/contacts"))
        @template.parts.field(label = "In so many days", name = "contact_cap.days", value = Display.text(json, "contact_cap/days"))
      </div>
      @template.parts.field(label = "One per", name = "one_per", value = Display.text(json, "one_per"), hint = "A kept column, such as the household")
      <details open="${List.of("min_score", "max_score", "budget", "per").stream().anyMatch(json::has) || !json.path("cells").isEmpty()}">
        <summary>Budget, groups, cells and ties</summary>
        <div class="grid">
          @template.parts.field(label = "Lowest score", name = "min_score", value = Display.text(json, "min_score"))
          @template.parts.field(label = "Highest score", name = "max_score", value = Display.text(json, "max_score"))
        </div>
        <div class="grid">
          @template.parts.field(label = "Budget", name = "budget", value = Display.text(json, "budget"))
          @template.parts.field(label = "Cost per contact", name = "cost_per_contact", value = Display.text(json, "cost_per_contact"))
        </div>
        <div class="grid">
          @template.parts.field(label = "Cut within each", name = "per", value = Display.text(json, "per"), hint = "A kept column")
          @template.parts.select(label = "Ties at the cutoff", name = "ties", choices = List.of("break", "include"), value = Display.text(json, "ties"))
        </div>
        <label>Cells<textarea name="cells{}" rows="2">${Display.lines(json.path("cells"))}</textarea><small>One on each line: a = 50%</small></label>
        @template.parts.field(label = "Oldest run to release", name = "max_age", value = Display.text(json, "max_age"), hint = "Such as 7d")
      </details>
      @if(view.may(Role.ANALYST))<p class="actions"><button>Save campaign</button></p>@endif
    </form>
  </article>
  <article>
    <h2>Preview</h2>
    <div class="grid" id="when">
      @template.parts.field(label = "Send date", name = "date", type = "date", value = CampaignService.sendDate(null).toString())
      @template.parts.field(label = "Expected response", name = "expected_rate", hint = "Such as 2%, to size the control")
    </div>
    <div id="preview" aria-live="polite" hx-post="/preview" hx-include="#rules, #when" hx-disinherit="*" hx-sync="this:queue last"
         hx-trigger="load, change from:#rules delay:300ms, change from:#when delay:300ms"><p aria-busy="true">Applying the rules</p></div>
  </article>
</div>
`)
