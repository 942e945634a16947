@import dev.shortlist.campaign.definition.Retention
@import dev.shortlist.campaign.definition.Settings
@import dev.shortlist.console.Choices
@import dev.shortlist.console.Display
@import dev.shortlist.console.PageContext
@param PageContext view
@param Settings settings
@param String version
@param Choices choices
!{var retention = settings.retention() != null ? settings.retention() : new Retention(null, null);}
@template.parts.layout(view = view, title = "Settings", section = "Settings", body = @`
  <p class="lead">These settings apply to every campaign.</p>
  <article>
    <form hx-post="/settings" autocomplete="off" data-draft>
      <input type="hidden" name="version" value="${version}">
      @template.parts.check(label = "A second person must approve each release", name = "approval", checked = settings.approval())
      @template.parts.field(label = "Holdout", name = "holdout", value = Display.text(settings.holdout()), hint = "The share of customers who never get an offer, such as 5%")
      @template.parts.field(label = "Time zone", name = "zone", value = Display.text(settings.zone()), hint = "Such as Europe/Berlin. It decides today's date, and the day of a timestamp. After a change, score again.")
      <h2>Leave out</h2>
      @template.parts.exclusions(rules = settings.exclude(), segments = choices.segments())
      <h2>Contact cap</h2>
      @template.parts.caps(caps = settings.contactCaps())
      @template.parts.rows(add = "Count contacts made elsewhere", rows = @`
        @for(int i = 0; i < settings.pastContacts().size(); i++)
          @template.parts.pastContacts(row = "past_contacts." + i, past = settings.pastContacts().get(i), sources = choices.sources())
        @endfor
      `, blank = @`@template.parts.pastContacts(row = "past_contacts.N", sources = choices.sources())`)
      <h2>Retention</h2>
      <p class="muted">Older runs and releases are pruned as soon as you save. Leave these empty to keep everything.</p>
      <div class="grid">
        @template.parts.field(label = "Keep runs for", name = "retention.runs", value = Display.text(retention.runs()), hint = "Such as 90d")
        @template.parts.field(label = "Keep releases whole for", name = "retention.releases", value = Display.text(retention.releases()), hint = "Their contact history stays")
      </div>
      @template.parts.confirm(meaning = "Older runs and releases may be pruned.")
      <p class="actions"><button>Save settings</button></p>
    </form>
  </article>
`)
