@import com.fasterxml.jackson.databind.JsonNode
@import dev.shortlist.console.Show
@import dev.shortlist.console.Visit
@param Visit visit
@param JsonNode json
@template.parts.layout(visit = visit, title = "Report " + json.path("report"), section = "Results", body = @`
  <p class="lead"><a href="/releases/${Show.text(json, "release")}">Release ${Show.text(json, "release")}</a> of ${Show.text(json, "campaign")}, against ${Show.text(json, "outcomes/source")} from ${Show.text(json, "from")} to ${Show.text(json, "to")}.</p>
  @template.parts.arms(json = json)
  @template.parts.outcomes(json = json)
`)
