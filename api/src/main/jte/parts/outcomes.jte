@import dev.shortlist.campaign.measure.OutcomeCounts
@import dev.shortlist.display.Numbers
@import java.util.List
@param OutcomeCounts outcomes
@param List<String> warnings
@template.parts.warnings(warnings = warnings)
<p class="muted">
  Source ${outcomes.source()} had ${Numbers.count(outcomes.rows())} rows for ${Numbers.count(outcomes.keys())} keys.
  @if(outcomes.unmatched() > 0)
    ${Numbers.count(outcomes.unmatched())} of those match nobody here, such as ${String.join(" and ", outcomes.unmatchedExamples())}.
  @endif
  @if(outcomes.rowsWithoutKey() > 0)
    ${Numbers.count(outcomes.rowsWithoutKey())} rows have no key.
  @endif
</p>
