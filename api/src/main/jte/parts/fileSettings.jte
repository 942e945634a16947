@import dev.shortlist.console.Display
@import dev.shortlist.console.Lines
@import dev.shortlist.source.CsvSettings
@import dev.shortlist.source.SourceDefinition
@import dev.shortlist.source.ValueSettings
@import java.util.List
@param SourceDefinition source
@param String encoding
@param String columns
@param boolean stored = false
!{var csv = source == null ? CsvSettings.UNSTATED : source.csv(); var values = source == null ? new ValueSettings(null, null, null, null) : source.values();}
@template.parts.field(label = "Key column", name = "key", value = source == null ? "" : Display.text(source.key()), list = columns, hint = "It identifies a customer. Without one, rows are numbered.")
@template.parts.check(label = "It is not for scoring", name = "unscored", checked = source != null && source.meantUnscored())
<p class="muted"><small>Tick that for purchases, opt-outs and the like, where a key may repeat or be blank.</small></p>
<details open="${source != null}">
  <summary>How the file is written</summary>
  <div class="grid">
    @template.parts.field(label = "Encoding", name = "encoding", value = encoding, hint = csv.encoding() == null || !encoding.isEmpty() ? "If not UTF-8, such as windows-1252" : "If not UTF-8. The last file was " + csv.encoding() + ".")
    @template.parts.field(label = "Separator", name = "separator", value = Display.separator(csv.separator()))
    @template.parts.field(label = "Header row", name = "header_row", value = Display.text(csv.headerRow()))
    @if(stored)
      <input type="hidden" name="sheet" value="${Display.text(csv.sheet())}">
    @else
      @template.parts.field(label = "Sheet", name = "sheet", value = Display.text(csv.sheet()), hint = "If a workbook has several")
    @endif
  </div>
  <div class="grid">
    @template.parts.select(label = "Decimal mark", name = "decimal", choices = List.of("point", "comma"), value = Display.text(values.decimal()), none = "")
    @template.parts.field(label = "Date format", name = "date_format", value = Display.text(values.dateFormat()), hint = "Such as d/M/yyyy")
    @template.parts.field(label = "Entity", name = "entity", value = source == null ? "" : source.entity(), hint = "If the keys are not customers")
  </div>
  <div class="grid">
    @template.parts.area(label = "Column types", name = "types{}", value = Lines.of(values.types()), hint = "One on each line: age = integer. Or text, double, date, timestamp, boolean.")
    @template.parts.area(label = "Words for no value", name = "missing[*]", value = Lines.of(values.missing()), hint = "One on each line, if not NA, NULL and the like")
    @template.parts.area(label = "Only these columns", name = "columns[*]", value = source == null ? "" : Lines.of(source.columns()), hint = "One on each line")
  </div>
</details>
@if(source != null)@template.parts.confirm(meaning = "The file may lack columns that are in use.")@endif
