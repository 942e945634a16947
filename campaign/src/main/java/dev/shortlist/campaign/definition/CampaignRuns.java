package dev.shortlist.campaign.definition;

import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.SourceState;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The runs that a campaign selects from.
 *
 * @param lead the only run, or the run that read the segment last; it decides who is in the segment and supplies the kept columns
 * @param byOffer empty for a campaign without offers
 */
public record CampaignRuns(Run lead, Map<String, Run> byOffer) {
    static CampaignRuns of(Map<String, Run> byOffer) {
        // Of runs that read the data together, the one with the fewest rejects lacks the fewest customers.
        Run lead = byOffer.values().stream()
                .min(Comparator.comparing(Run::readAt)
                        .reversed()
                        .thenComparingLong(run -> run.published().rows().rejected()))
                .orElseThrow();
        return new CampaignRuns(lead, byOffer);
    }

    /** Returns whether all the runs are known to have read the same snapshot of the source. */
    public boolean areOfOneState() {
        return all().stream().map(Run::readAt).distinct().count() == 1
                || all().stream()
                        .allMatch(run -> versionOf(run) != null && Objects.equals(versionOf(run), versionOf(lead)));
    }

    private static @Nullable String versionOf(Run run) {
        SourceState state = run.published().source();
        return state == null ? null : state.version();
    }

    /** Returns each distinct run: first the run that decides who is in the segment, and then the others from newest to oldest. */
    public List<Run> all() {
        Set<Long> seen = new HashSet<>();
        return Stream.concat(
                        Stream.of(lead),
                        byOffer.values().stream()
                                .sorted(Comparator.comparing(Run::readAt).reversed()))
                .filter(run -> seen.add(run.id()))
                .toList();
    }

    public List<Long> ids() {
        return all().stream().map(Run::id).toList();
    }
}
