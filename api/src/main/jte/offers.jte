@import dev.shortlist.campaign.definition.Campaign
@import dev.shortlist.catalog.Definitions
@import dev.shortlist.console.PageContext
@import dev.shortlist.json.Json
@param PageContext view
@param Definitions.Entry<Campaign> campaign
@template.parts.layout(view = view, title = "Campaign " + campaign.name(), section = "Campaigns", body = @`
<div class="grid">
  <article>
    <form id="saved"><input type="hidden" name="name" value="${campaign.name()}"></form>
    <h2>Rules</h2>
    <pre>${Json.yaml(campaign.definition())}</pre>
    <p class="muted">A campaign with offers is changed in a definitions file or over REST.</p>
  </article>
  @template.parts.previewPane(form = "saved")
</div>
`)
