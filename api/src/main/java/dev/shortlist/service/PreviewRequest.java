package dev.shortlist.service;

import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.release.Releaser;
import dev.shortlist.run.rank.Portion;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * What to preview.
 *
 * @param expectedRate the response rate at which to size the control
 * @param draft rules to try in place of the campaign's own
 */
public record PreviewRequest(
        LocalDate date,
        @Nullable Portion expectedRate,
        @Nullable Campaign draft,
        Releaser.Depths depths) {}
