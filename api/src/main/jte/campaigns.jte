@import java.util.stream.Collectors
@import dev.shortlist.campaign.definition.Campaign
@import dev.shortlist.campaign.definition.RunChoice
@import dev.shortlist.catalog.Definitions
@import dev.shortlist.console.Display
@import dev.shortlist.console.PageContext
@import dev.shortlist.service.ReleaseView
@import java.util.List
@param PageContext view
@param List<Definitions.Entry<Campaign>> campaigns
@param List<ReleaseView> releases
@template.parts.layout(view = view, title = "Campaigns", section = "Campaigns", body = @`
  <article>
    @if(campaigns.isEmpty())
      <p class="empty">There are no campaigns yet. A campaign turns <a href="/runs">a run</a> into a list that can be sent.</p>
    @else
      <table>
        <thead><tr><th>Campaign</th><th>Segment</th><th>Model</th><th>Channel</th><th>Top</th><th>Control</th></tr></thead>
        <tbody>
        @for(var campaign : campaigns)
          <tr>
            <td><a href="/campaigns/${campaign.name()}">${campaign.name()}</a></td>
            @if(campaign.definition().runChoice() instanceof RunChoice.Latest latest)
              <td>${latest.segment()}</td><td>${latest.model()}</td>
            @elseif(campaign.definition().runChoice() instanceof RunChoice.Offers several)
              <td>${several.segment()}</td><td>offers: ${String.join(", ", several.offers().keySet())}</td>
            @elseif(campaign.definition().runChoice() instanceof RunChoice.Unscored unscored)
              <td>${unscored.segment()}</td><td>no model</td>
            @elseif(campaign.definition().runChoice() instanceof RunChoice.Fixed fixed)
              <td>run ${fixed.run()}</td><td></td>
            @endif
            <td>${campaign.definition().variants().stream().map(variant -> Display.text(campaign.definition().channelOf(variant.offer()))).filter(name -> !name.isEmpty()).distinct().collect(Collectors.joining(", "))}</td>
            <td>${String.join(" and ", Display.texts(campaign.definition().cut().top()))}</td><td>${Display.text(campaign.definition().control())}</td>
          </tr>
        @endfor
        </tbody>
      </table>
    @endif
    @if(view.may().planCampaigns().isGranted())<a role="button" href="/new-campaign">New campaign</a>@endif
  </article>
  @if(!releases.isEmpty())
    <article>
      <h2>Releases</h2>
      @template.parts.releases(releases = releases)
    </article>
  @endif
  @template.parts.pager(view = view, shown = releases.size())
@if(view.may().exportContacts().isGranted())
  <article data-page="/campaigns">
    <h2>Download the contact history</h2>
    <p class="muted">It has a row for each contact and control, with the campaign, offer, channel and dates. The column <code>pruned</code> marks the releases of which only these rows are kept.</p>
    <form method="get" action="/contacts">
      <div class="grid">
        @template.parts.field(label = "First send date", name = "from", type = "date", value = view.asked("from"), required = true)
        @template.parts.field(label = "Last send date", name = "to", type = "date", value = view.asked("to"), required = true)
      </div>
      <p class="actions"><button class="outline">Download CSV</button> <button class="outline" name="format" value="parquet">Download Parquet</button></p>
    </form>
  </article>
@endif
`)
