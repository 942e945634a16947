package dev.shortlist.campaign.eligibility;

import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.definition.Exclusion;
import dev.shortlist.campaign.definition.Settings;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.Withholding;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * All that decides a selection besides the run and the feeds.
 *
 * @param history the releases that count towards the cap
 * @param withheld from the earlier revisions for this date
 * @param recent for each exclusion that names a campaign, the releases that it means
 */
public record SelectionRequest(
        String name,
        Campaign campaign,
        Settings settings,
        LocalDate date,
        List<Release> history,
        List<Withholding> withheld,
        Map<Exclusion, List<Release>> recent) {
    /** The numbers of all the releases whose customers it may leave out. */
    public Set<Long> releasesSeen() {
        return Stream.concat(history.stream(), recent.values().stream().flatMap(List::stream))
                .map(Release::id)
                .collect(Collectors.toSet());
    }
}
