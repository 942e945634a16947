@import dev.shortlist.campaign.definition.Channel
@import dev.shortlist.console.Display
@param String label
@param String name
@param Channel value
@param String none
@template.parts.select(label = label, name = name, choices = Channel.names(), value = Display.text(value), none = none)
