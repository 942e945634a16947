@import com.fasterxml.jackson.databind.JsonNode
@import dev.shortlist.console.Display
@import dev.shortlist.console.PageContext
@param PageContext view
@param JsonNode json
!{var url = "/sources/" + Display.text(json, "name");}
@template.parts.layout(view = view, title = "Source " + Display.text(json, "name"), section = "Sources", body = @`
  <p class="lead">${json.has("key") ? "Each " + Display.text(json, "entity") + " is identified by " + Display.text(json, "key") + "." : "It has no key, so its rows are numbered."}</p>
  <div hx-get="${url}/sample" hx-trigger="load" hx-disinherit="*"><p aria-busy="true">Reading its first rows</p></div>
  @if(json.has("upload") && json.path("may_change").asBoolean())
    <article><details><summary>Replace the file</summary>@template.parts.upload(action = url, source = json)</details></article>
  @endif
`)
