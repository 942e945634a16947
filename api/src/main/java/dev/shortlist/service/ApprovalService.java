package dev.shortlist.service;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.campaign.ledger.Confirmation;
import dev.shortlist.campaign.release.Review;
import dev.shortlist.campaign.release.Reviewer;
import dev.shortlist.catalog.Ref;
import dev.shortlist.engine.ScoringEngine;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Shows a release to a second person, and takes their decision. */
public record ApprovalService(ScoringEngine engine, Releases releases, AuditLog audit) {
    /** A release, together with the review details that an approver needs. */
    public record ReviewView(
            @JsonUnwrapped ReleaseView release,
            @JsonUnwrapped Review review) {}

    /** Checks the caller's permission, and returns a task that builds the release's review. */
    public Supplier<ReviewView> review(Caller caller, String id) {
        caller.may().decideOnRelease().require();
        Ref ref = releases.get(id).ref();
        return () -> {
            Release release = releases.get(id);
            Review review = engine.committer()
                    .read(attempt -> new Reviewer(engine, releases, attempt).review(releases.get(id)));
            int sampled = review.sample().rows().size();
            audit.record(caller, "reviewed", ref, "a sample of " + sampled);
            return new ReviewView(ReleaseView.of(caller, release), review);
        };
    }

    /**
     * @param checksum the checksum of the list that the approver reviewed; null to skip the comparison
     * @param unsent whether the approver confirms that the list which this release revises was never sent
     */
    public record Request(@Nullable String checksum, Confirmation unsent) {}

    public ReleaseView approve(Caller caller, String id, Request request) {
        caller.may().decideOnRelease().require();
        return engine.catalog().write(handle -> {
            Release release =
                    releases.changes().approve(releases.get(id), caller.name(), request.checksum, request.unsent);
            String detail = "SHA-256 " + release.frozen().checksum() + request.unsent.note();
            audit.record(caller, "approved", release.ref(), detail);
            return ReleaseView.of(caller, release);
        });
    }

    /** @param reason supplies the reason for the rejection; called only after the permission check */
    public ReleaseView reject(Caller caller, String id, Supplier<String> reason) {
        caller.may().decideOnRelease().require();
        String why = reason.get();
        return engine.catalog().write(handle -> {
            Release release = releases.changes().reject(releases.get(id), caller.name(), why);
            audit.record(caller, "rejected", release.ref(), why);
            return ReleaseView.of(caller, release);
        });
    }

    public long countPending() {
        return releases.countPending();
    }
}
