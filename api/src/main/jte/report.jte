@import com.fasterxml.jackson.databind.JsonNode
@import dev.shortlist.console.Display
@import dev.shortlist.console.PageContext
@param PageContext view
@param JsonNode json
@template.parts.layout(view = view, title = "Report " + json.path("report"), section = "Results", body = @`
  <p class="lead"><a href="/releases/${Display.text(json, "release")}">Release ${Display.text(json, "release")}</a> of ${Display.text(json, "campaign")}, against ${Display.text(json, "outcomes/source")} from ${Display.text(json, "from")} to ${Display.text(json, "to")}.</p>
  @template.parts.arms(json = json)
  @template.parts.outcomes(json = json)
`)
