@import dev.shortlist.campaign.definition.Campaign
@import dev.shortlist.campaign.definition.Offer
@import dev.shortlist.campaign.definition.RunChoice
@import dev.shortlist.campaign.definition.SharedLimit
@import dev.shortlist.console.Choices
@import java.util.List
@param Campaign campaign
@param Choices choices
!{var offers = List.copyOf(campaign.offers().entrySet()); var limits = campaign.runChoice() instanceof RunChoice.Offers several ? several.limits() : List.<SharedLimit>of();}
<h2>Offers</h2>
@template.parts.rows(add = "Add an offer", rows = @`
  @for(int i = 0; i < offers.size(); i++)
    @template.parts.offer(row = "offers.n" + i, name = offers.get(i).getKey(), offer = offers.get(i).getValue(), choices = choices)
  @endfor
`, blank = @`
  @template.parts.offer(row = "offers.nN", name = "", offer = new Offer("", "", null, null, List.of(), null, null), choices = choices)
`)
@template.parts.rows(add = "Add a shared limit", rows = @`
  @for(int i = 0; i < limits.size(); i++)
    @template.parts.limit(row = "limits." + i, limit = limits.get(i))
  @endfor
`, blank = @`@template.parts.limit(row = "limits.N")`)
