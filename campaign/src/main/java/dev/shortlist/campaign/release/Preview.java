package dev.shortlist.campaign.release;

import dev.shortlist.campaign.allocation.Depth;
import dev.shortlist.campaign.history.SelectionSummary;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a release would do.
 *
 * @param fingerprint a digest that a release request can pass, to be refused if the rules or the run have changed since the preview
 * @param depths null unless depths were requested for a campaign with no groups and no offers
 */
public record Preview(
        SelectionSummary summary,
        String fingerprint,
        @Nullable List<Depth> depths) {}
