@import dev.shortlist.campaign.definition.SharedLimit
@import dev.shortlist.console.Display
@param String row
@param SharedLimit limit = null
<fieldset data-row="${row}" class="rule">
  <div class="grid">
    @template.parts.area(label = "Offers that share it", name = row + ".offers[*]", value = limit == null ? "" : String.join("\n", limit.offers()), hint = "One on each line")
    @template.parts.field(label = "Shared capacity", name = row + ".capacity", value = limit == null ? "" : Display.text(limit.capacity()))
  </div>
  <button type="button" class="plain" data-remove>Remove this limit</button>
</fieldset>
