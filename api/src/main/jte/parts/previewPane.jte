@import java.time.LocalDate
@import java.time.ZoneOffset
@param String form
<article>
  <h2>Preview</h2>
  <div class="grid" id="when">
    @template.parts.field(label = "Send date", name = "date", type = "date", value = LocalDate.now(ZoneOffset.UTC).toString())
    @template.parts.field(label = "Expected response", name = "expected_rate", hint = "Such as 2%, to size the control")
  </div>
  <div id="preview" aria-live="polite" hx-post="/preview" hx-include="#${form}, #when" hx-disinherit="*" hx-sync="this:queue last"
       hx-trigger="load, change from:#${form} delay:300ms, change from:#when delay:300ms"><p aria-busy="true">Applying the rules</p></div>
</article>
