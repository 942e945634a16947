@import com.fasterxml.jackson.databind.JsonNode
@import dev.shortlist.access.Role
@import dev.shortlist.console.Show
@import dev.shortlist.console.Visit
@param Visit visit
@param JsonNode json
@template.parts.layout(visit = visit, title = "Campaigns", section = "Campaigns", body = @`
  <article>
    @if(json.path("campaigns").isEmpty())
      <p class="empty">There are no campaigns yet. A campaign turns <a href="/runs">a run</a> into a list that can be sent.</p>
    @else
      <table>
        <thead><tr><th>Campaign</th><th>Segment</th><th>Model</th><th>Top</th><th>Control</th></tr></thead>
        <tbody>
        @for(JsonNode campaign : json.path("campaigns"))
          <tr>
            <td><a href="/campaigns/${Show.text(campaign, "name")}">${Show.text(campaign, "name")}</a></td>
            <td>${campaign.has("run") ? "run " + campaign.path("run") : Show.text(campaign, "segment")}</td><td>${Show.text(campaign, "model")}</td>
            <td>${String.join(" and ", Show.texts(campaign.path("top")))}</td><td>${Show.text(campaign, "control")}</td>
          </tr>
        @endfor
        </tbody>
      </table>
    @endif
    @if(visit.may(Role.ANALYST))<a role="button" href="/new-campaign">New campaign</a>@endif
  </article>
  @if(!json.path("releases").isEmpty())
    <article>
      <h2>Releases</h2>
      <table>
        <thead><tr><th>Release</th><th>Campaign</th><th>Send date</th><th>Status</th><th class="number">To contact</th><th class="number">Control</th></tr></thead>
        <tbody>
        @for(JsonNode release : json.path("releases"))
          <tr>
            <td><a href="/releases/${Show.text(release, "release")}">Release ${Show.text(release, "release")}</a></td><td>${Show.text(release, "campaign")}</td><td>${Show.text(release, "date")}</td>
            <td>@template.parts.status(status = Show.text(release, "status"))</td><td class="number">${Show.count(release, "count")}</td><td class="number">${Show.count(release, "control")}</td>
          </tr>
        @endfor
        </tbody>
      </table>
    </article>
  @endif
  @template.parts.pager(visit = visit, shown = json.path("releases").size())
`)
