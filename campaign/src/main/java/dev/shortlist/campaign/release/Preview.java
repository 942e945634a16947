package dev.shortlist.campaign.release;

import dev.shortlist.campaign.allocation.Depth;
import dev.shortlist.campaign.history.SelectionSummary;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a release would do.
 *
 * @param fingerprint by which a release can be held to these rules and this run
 * @param depths null unless they were asked for, and the cut has no groups
 */
public record Preview(
        SelectionSummary summary,
        String fingerprint,
        @Nullable List<Depth> depths) {}
