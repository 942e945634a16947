@import dev.shortlist.campaign.definition.Campaign
@import dev.shortlist.campaign.definition.RunChoice
@import dev.shortlist.campaign.definition.Settings
@import dev.shortlist.console.Display
@import dev.shortlist.display.Numbers
@import java.util.List
@param Campaign campaign
@param Settings settings
!{var cut = campaign.cut();}
<ul>
  @if(campaign.runChoice() instanceof RunChoice.OfSegment latest)<li>From segment ${latest.segment()}, with ${campaign.hasModel() ? "scores" : "no model, and rows"} no older than ${campaign.maxAge()}.</li>@endif
  @if(campaign.channel() != null)<li>It goes out by ${campaign.channel().toString()}.</li>@endif
  @if(settings.holdout() != null)<li>A holdout of ${Display.text(settings.holdout())}.</li>@endif
  @template.parts.leftOut(rules = settings.exclude(), caps = settings.contactCaps())
  @template.parts.leftOut(rules = campaign.exclude(), caps = campaign.contactCaps())
  @for(var past : settings.pastContacts())<li>The contacts in source ${past.source()} count too.</li>@endfor
  @if(campaign.onePer() != null)<li>One for each ${campaign.onePer()}.</li>@endif
  @for(var offer : campaign.offers().entrySet())
    <li>
      Offer ${offer.getKey()}, by ${offer.getValue().model()}: a response is worth ${offer.getValue().value()}, and a contact costs ${Display.text(offer.getValue().costOrZero())}.
      @if(offer.getValue().channel() != null)It goes out by ${offer.getValue().channel().toString()}.@endif
      @if(!offer.getValue().exclude().isEmpty())<ul>@template.parts.leftOut(rules = offer.getValue().exclude())</ul>@endif
    </li>
  @endfor
  @if(!cut.top().isEmpty())<li>${campaign.hasModel() ? "The top" : "A random sample of"} ${String.join(", and at most ", Display.texts(cut.top()))}@if(cut.per() != null) within each ${cut.per()}@endif@if(cut.includesTies()), with ties@endif.</li>@endif
  @if(cut.minScore() != null)<li>No score below ${Display.value(cut.minScore())}.</li>@endif
  @if(cut.maxScore() != null)<li>No score above ${Display.value(cut.maxScore())}.</li>@endif
  @if(cut.budget() != null)<li>A budget of ${Numbers.money(cut.budget())}.</li>@endif
  <li>@if(campaign.control() != null)A control of ${Display.text(campaign.control())}.@else No control.@endif</li>
  @if(!campaign.cells().isEmpty())<li>Cells: ${Display.cells(campaign.cells())}.</li>@endif
  @for(var group : campaign.fileGroups())
    !{var file = group.owner() == null ? "the file" : "the file of offer " + group.owner();}
    @for(var lookup : group.layout().lookups().entrySet())<li>Source ${lookup.getKey()} fills ${String.join(", ", lookup.getValue())} in ${file}.</li>@endfor
    @if(group.layout().seeds() != null)<li>The rows of source ${group.layout().seeds()} are added to ${file} as seeds.</li>@endif
  @endfor
</ul>
