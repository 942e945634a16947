@import dev.shortlist.campaign.definition.Offer
@import dev.shortlist.console.Choices
@import dev.shortlist.console.Display
@param String row
@param String name
@param Offer offer
@param Choices choices
<fieldset data-row="${row}" class="rule">
  <div class="grid">
    @template.parts.field(label = "Offer name", name = row + ".name", value = name)
    @template.parts.select(label = "Its model", name = row + ".model", choices = choices.models(), value = offer.model())
  </div>
  @template.parts.field(label = "Value of a response", name = row + ".value", value = offer.value(), hint = "A number, or a kept column")
  <div class="grid">
    @template.parts.field(label = "Cost of a contact", name = row + ".cost", value = Display.text(offer.cost()))
    @template.parts.field(label = "Capacity", name = row + ".capacity", value = Display.text(offer.capacity()), hint = "A share or a count")
  </div>
  @template.parts.channel(label = "Its channel", name = row + ".channel", value = offer.channel(), none = "that of the campaign")
  @template.parts.exclusions(name = row + ".exclude", rules = offer.exclude(), segments = choices.segments(), add = "Close this offer to some")
  @template.parts.fileLayout(saved = offer.layout(), sources = choices.sources(), name = row + ".layout", title = "A file and a layout of its own")
  <button type="button" class="plain" data-remove>Remove this offer</button>
</fieldset>
