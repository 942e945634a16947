@import dev.shortlist.campaign.definition.LayoutColumn
@import dev.shortlist.console.Lines
@param String row
@param String heading = ""
@param LayoutColumn column = null
<fieldset data-row="${row}" class="rule">
  <div class="grid">
    @template.parts.field(label = "Heading", name = row + ".name", value = heading)
    @template.parts.field(label = "Filled from", name = row + ".column", value = column instanceof LayoutColumn.Reference ? column.toString() : "", hint = "Such as email, or crm.address")
  </div>
  <details open="${column != null && !(column instanceof LayoutColumn.Reference)}">
    <summary>Or a fixed text, or codes</summary>
    <div class="grid">
      @template.parts.area(label = "Fixed text", name = row + ".constant", value = column instanceof LayoutColumn.Constant fixed ? fixed.constant() : "")
      @template.parts.area(label = "Codes", name = row + ".code{}", value = column instanceof LayoutColumn.Code codes ? Lines.of(codes.code()) : "", hint = "For each offer or cell: bakery = B1")
    </div>
  </details>
  <button type="button" class="plain" data-remove>Remove this column</button>
</fieldset>
