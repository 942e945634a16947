@import com.fasterxml.jackson.databind.JsonNode
@import dev.shortlist.access.Role
@import dev.shortlist.console.Display
@import dev.shortlist.console.PageContext
@param PageContext view
@param JsonNode json
@template.parts.layout(view = view, title = "Campaigns", section = "Campaigns", body = @`
  <article>
    @if(json.path("campaigns").isEmpty())
      <p class="empty">There are no campaigns yet. A campaign turns <a href="/runs">a run</a> into a list that can be sent.</p>
    @else
      <table>
        <thead><tr><th>Campaign</th><th>Segment</th><th>Model</th><th>Top</th><th>Control</th></tr></thead>
        <tbody>
        @for(JsonNode campaign : json.path("campaigns"))
          <tr>
            <td><a href="/campaigns/${Display.text(campaign, "name")}">${Display.text(campaign, "name")}</a></td>
            <td>${campaign.has("run") ? "run " + campaign.path("run") : Display.text(campaign, "segment")}</td><td>${Display.text(campaign, "model")}</td>
            <td>${String.join(" and ", Display.texts(campaign.path("top")))}</td><td>${Display.text(campaign, "control")}</td>
          </tr>
        @endfor
        </tbody>
      </table>
    @endif
    @if(view.may(Role.ANALYST))<a role="button" href="/new-campaign">New campaign</a>@endif
  </article>
  @if(!json.path("releases").isEmpty())
    <article>
      <h2>Releases</h2>
      <table>
        <thead><tr><th>Release</th><th>Campaign</th><th>Send date</th><th>Status</th><th class="number">To contact</th><th class="number">Control</th></tr></thead>
        <tbody>
        @for(JsonNode release : json.path("releases"))
          <tr>
            <td><a href="/releases/${Display.text(release, "release")}">Release ${Display.text(release, "release")}</a></td><td>${Display.text(release, "campaign")}</td><td>${Display.text(release, "date")}</td>
            <td>@template.parts.status(status = Display.text(release, "status"))</td><td class="number">${Display.count(release, "count")}</td><td class="number">${Display.count(release, "control")}</td>
          </tr>
        @endfor
        </tbody>
      </table>
    </article>
  @endif
  @template.parts.pager(view = view, shown = json.path("releases").size())
`)
