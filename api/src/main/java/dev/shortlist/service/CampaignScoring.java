package dev.shortlist.service;

import dev.shortlist.Message;
import dev.shortlist.ShortlistException;
import dev.shortlist.access.Caller;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.definition.RunChoice;
import dev.shortlist.run.RunRequest;
import dev.shortlist.run.store.Progress;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.RunFailure;
import dev.shortlist.run.store.RunSpec;
import java.util.List;
import java.util.function.Consumer;

/** Makes the runs that a campaign needs, in one pass. */
record CampaignScoring(RunService runs) {

    /** Scores the campaign's models, and throws unless every run is published. */
    void score(Caller caller, Campaign campaign, RunSpec.Options options, Consumer<Progress> listener) {
        runs.run(caller, specsOf(campaign, options), listener).forEach(CampaignScoring::requirePublished);
    }

    /** Returns one run spec for each distinct model version. Offers that name the same version, by number or by alias, share a run. */
    List<RunSpec> specsOf(Campaign campaign, RunSpec.Options options) {
        String segment = segmentOf(campaign);
        List<RunRequest> requests = campaign.models().stream()
                .map(model -> RunRequest.of(segment, model, options))
                .toList();
        return runs.resolve(requests).stream().distinct().toList();
    }

    static String segmentOf(Campaign campaign) {
        if (campaign.runChoice() instanceof RunChoice.OfSegment latest) {
            return latest.segment();
        }
        throw ShortlistException.invalid(
                "The campaign names one run, so there is nothing to score. Give it a segment and a model, or release it without scoring.");
    }

    private static void requirePublished(Run run) {
        RunFailure failure = run.failure();
        if (run.status() == Run.Status.FAILED && failure != null) {
            throw ShortlistException.of(
                    failure.badInput() ? ShortlistException.Code.CONFLICT : ShortlistException.Code.FAILED,
                    List.of(Message.of("Run " + run.id() + " failed, so nothing was released. ")
                            .then(failure.inParts())),
                    null);
        } else if (run.status() != Run.Status.SUCCEEDED) {
            throw new ShortlistException(
                    run.status() == Run.Status.CANCELLED
                            ? ShortlistException.Code.CONFLICT
                            : ShortlistException.Code.BUSY,
                    "Run " + run.id() + " was " + run.status() + ", so nothing was released. Ask again.");
        }
    }
}
