@import dev.shortlist.console.Display
@import dev.shortlist.source.CsvSettings
@import dev.shortlist.source.SourceDefinition
@import dev.shortlist.source.ValueSettings
@import java.util.List
@param String action
@param SourceDefinition source = null
!{var csv = source == null ? CsvSettings.UNSTATED : source.csv(); var values = source == null ? new ValueSettings(null, null, null, null) : source.values();}
<form hx-post="${action}" hx-ext="file-body">
  <label>CSV or Excel file<input type="file" class="drop" required data-header="columns"><small>Drop it here, or choose it. Up to 1 GiB.</small></label>
  <datalist id="columns"></datalist>
  <div class="grid">
    @if(source == null)
      @template.parts.field(label = "Source name", name = "name", required = true)
    @endif
    @template.parts.field(label = "Key column", name = "key", value = source == null ? "" : Display.text(source.key()), list = "columns", hint = "It identifies a customer. Without one, rows are numbered.")
  </div>
  <details>
    <summary>How the file is written</summary>
    <div class="grid">
      @template.parts.field(label = "Separator", name = "separator", value = Display.text(csv.separator()))
      @template.parts.select(label = "Decimal mark", name = "decimal", choices = List.of("point", "comma"), value = Display.text(values.decimal()), none = "")
      @template.parts.field(label = "Date format", name = "date_format", value = Display.text(values.dateFormat()), hint = "Such as d/M/yyyy")
    </div>
    <div class="grid">
      @template.parts.field(label = "Encoding", name = "encoding", value = Display.text(csv.encoding()), hint = "If not UTF-8")
      @template.parts.field(label = "Header row", name = "header_row", value = Display.text(csv.headerRow()))
      @template.parts.field(label = "Sheet", name = "sheet", value = Display.text(csv.sheet()), hint = "If a workbook has several")
      @template.parts.field(label = "Entity", name = "entity", value = source == null ? "" : source.entity(), hint = "If the keys are not customers")
    </div>
    @for(String item : Display.texts(values.missing()))<input type="hidden" name="missing[]" value="${item}">@endfor
    @for(String item : Display.texts(source == null ? null : source.columns()))<input type="hidden" name="columns[]" value="${item}">@endfor
    <input type="hidden" name="types{}" value="${Display.lines(values.types())}">
  </details>
  <p class="actions"><button>Upload</button></p>
</form>
