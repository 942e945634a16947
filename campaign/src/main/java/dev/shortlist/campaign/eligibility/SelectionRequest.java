package dev.shortlist.campaign.eligibility;

import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.definition.Settings;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.Withholding;
import java.time.LocalDate;
import java.util.List;

/**
 * All that decides a selection besides the run and the feeds.
 *
 * @param history the releases that count towards the cap
 * @param withheld from the earlier revisions for this date
 */
public record SelectionRequest(
        String name,
        Campaign campaign,
        Settings settings,
        LocalDate date,
        List<Release> history,
        List<Withholding> withheld) {}
