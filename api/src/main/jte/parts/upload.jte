@import com.fasterxml.jackson.databind.JsonNode
@import dev.shortlist.console.Display
@import java.util.List
@param String action
@param JsonNode source
<form hx-post="${action}" hx-ext="file-body">
  <label>CSV file<input type="file" class="drop" required data-header="columns"><small>Drop it here, or choose it. Up to 1 GiB.</small></label>
  <datalist id="columns"></datalist>
  <div class="grid">
    @if(!source.has("name"))
      @template.parts.field(label = "Source name", name = "name", required = true)
    @endif
    @template.parts.field(label = "Key column", name = "key", value = Display.text(source, "key"), list = "columns", hint = "It identifies a customer. Without one, rows are numbered.")
  </div>
  <details>
    <summary>How the file is written</summary>
    <div class="grid">
      @template.parts.field(label = "Separator", name = "separator", value = Display.text(source, "separator"))
      @template.parts.select(label = "Decimal mark", name = "decimal", choices = List.of("point", "comma"), value = Display.text(source, "decimal"), none = "")
      @template.parts.field(label = "Date format", name = "date_format", value = Display.text(source, "date_format"), hint = "Such as d/M/yyyy")
    </div>
    <div class="grid">
      @template.parts.field(label = "Encoding", name = "encoding", value = Display.text(source, "encoding"), hint = "If not UTF-8")
      @template.parts.field(label = "Header row", name = "header_row", value = Display.text(source, "header_row"))
      @template.parts.field(label = "Entity", name = "entity", value = Display.text(source, "entity"), hint = "If the keys are not customers")
    </div>
    @for(String list : List.of("missing", "columns"))
      @for(String item : Display.texts(source.path(list)))<input type="hidden" name="${list}[]" value="${item}">@endfor
    @endfor
    <input type="hidden" name="types{}" value="${Display.lines(source.path("types"))}">
  </details>
  <p class="actions"><button>Upload</button></p>
</form>
