package dev.shortlist.campaign.eligibility;

import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.definition.Exclusion;
import dev.shortlist.campaign.definition.Settings;
import dev.shortlist.campaign.history.DecisionTable;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.ledger.CapCheck;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * All that decides a selection besides the run and the contents of the sources and segments that its rules read.
 *
 * @param withheld the customers who were left out of earlier releases for this date
 * @param recent for each exclusion that names a campaign, that campaign's releases within the exclusion's days
 */
public record SelectionRequest(
        String name,
        Campaign campaign,
        Settings settings,
        LocalDate date,
        CapCheck caps,
        List<DecisionTable> withheld,
        Map<Exclusion, List<Release>> recent) {
    /** Returns whether this request already excludes every customer that the later request would exclude. */
    public boolean covers(SelectionRequest later) {
        return caps.covers(later.caps)
                && withheld.equals(later.withheld)
                && excludedReleases().containsAll(later.excludedReleases());
    }

    private Set<Long> excludedReleases() {
        return recent.values().stream().flatMap(List::stream).map(Release::id).collect(Collectors.toSet());
    }
}
