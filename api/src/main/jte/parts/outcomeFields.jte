@import java.util.List
@param List<String> sources
@param gg.jte.Content period
<div class="grid">
  @template.parts.select(label = "Outcomes", name = "outcomes", choices = sources, none = "")
  ${period}
  @template.parts.field(label = "Rows where", name = "response", hint = "If not all are responses")
</div>
<div class="grid">
  @template.parts.field(label = "Date column", name = "date_column", hint = "If not date")
  @template.parts.field(label = "Value column", name = "value", hint = "If not value or amount")
  @template.parts.field(label = "Margin", name = "margin", hint = "Such as 30%, for the ROI")
  @template.parts.field(label = "Cost of a contact", name = "cost", hint = "If not the campaign's")
</div>
