package dev.shortlist.campaign.release;

import dev.shortlist.Message;
import dev.shortlist.Remedy;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.definition.Campaigns;
import dev.shortlist.campaign.eligibility.Findings;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.export.Destination;
import java.util.List;
import java.util.function.BiConsumer;

/** Exports a release's list. The export, and those withheld from it, are in the catalog before anyone can see the list. */
public record Exporter(ScoringEngine engine, Campaigns campaigns, Releases releases) {

    /** Whether the consent rules are tested again. They have just been for a release that was made this moment. */
    public enum Consent {
        RETEST,
        JUST_TESTED
    }

    /**
     * What the user asks for.
     *
     * @param allowed the names of what may look broken
     */
    public record Order(long release, Consent consent, List<String> allowed, List<Destination> destinations) {}

    /**
     * Writes the list without those who have opted out since, and returns a receipt for each destination.
     *
     * @param leaving runs for each, in the transaction that lets the list go
     */
    public List<Receipt> export(Order order, BiConsumer<Destination, Receipt> leaving) {
        return order.destinations.stream()
                .map(destination -> engine.committer()
                        .run(attempt -> new ExportAttempt(
                                        this, attempt, exportable(order.release), new Findings(order.allowed))
                                .run(order.consent, destination, receipt -> leaving.accept(destination, receipt))))
                .toList();
    }

    private Release exportable(long id) {
        Release release = releases.get(id);
        if (release.cancelled() || release.pruned()) {
            throw ShortlistException.conflict("Release " + id + " cannot be exported: it was " + release.fate() + ".");
        } else if (release.isPending()) {
            throw ShortlistException.conflict(Message.of(
                            "Release " + id
                                    + " is pending, so its list cannot be exported yet. Someone other than its author approves it with: ")
                    .then(Remedy.approve(id))
                    .then("."));
        }
        return release;
    }
}
