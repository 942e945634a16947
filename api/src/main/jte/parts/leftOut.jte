@import dev.shortlist.campaign.definition.ContactCap
@import dev.shortlist.campaign.definition.Exclusion
@import java.util.List
@param List<Exclusion> rules
@param List<ContactCap> caps = List.of()
@for(var rule : rules)
  <li>
    Left out@if(rule.channel() != null) of ${rule.channel().toString()}@endif:
    @if(rule.where() != null)those where <code>${rule.where()}</code>@elseif(rule.segment() != null)those in segment ${rule.segment()}@elseif(rule.release() != null)those in release ${rule.release()}@else those whom ${rule.campaign()} selected within ${rule.days()} days@endif@if(rule.matchOn() != null), matched on ${rule.matchOn()}@endif@if(rule.consent()), tested again at each download@endif@if(rule.mayBeEmpty()), which may be nobody@endif.
  </li>
@endfor
@for(var cap : caps)<li>At most ${cap.contacts()} contacts@if(cap.channel() != null) by ${cap.channel().toString()}@endif in ${cap.days()} days.</li>@endfor
