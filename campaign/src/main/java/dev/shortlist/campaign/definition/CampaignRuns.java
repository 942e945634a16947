package dev.shortlist.campaign.definition;

import dev.shortlist.run.store.Run;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The runs that a campaign selects from.
 *
 * @param lead its one run; or of several, the one that read the segment last, which says who is in the segment and
 *     gives the kept columns
 * @param byOffer empty for a campaign without offers
 */
public record CampaignRuns(Run lead, Map<String, Run> byOffer) {
    static CampaignRuns of(Map<String, Run> byOffer) {
        // Of runs that shared a pass, the one with the fewest rejects leaves the fewest customers to fetch from the
        // others.
        Run lead = byOffer.values().stream()
                .min(Comparator.comparing(Run::asOf)
                        .reversed()
                        .thenComparingLong(run -> run.published().rows().rejected()))
                .orElseThrow();
        return new CampaignRuns(lead, byOffer);
    }

    /** Each once, the lead first. */
    public List<Run> all() {
        Set<Long> seen = new HashSet<>();
        return Stream.concat(Stream.of(lead), byOffer.values().stream())
                .filter(run -> seen.add(run.id()))
                .toList();
    }

    public List<Long> ids() {
        return all().stream().map(Run::id).toList();
    }
}
