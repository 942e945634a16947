package dev.shortlist.service;

import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.campaign.definition.Campaigns;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.campaign.profile.AudienceProfile;
import dev.shortlist.campaign.profile.Profiler;
import dev.shortlist.catalog.Ref;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.erasure.ErasedText;
import dev.shortlist.key.Keys;
import dev.shortlist.privacy.CustomerLookup;
import dev.shortlist.privacy.CustomerRecord;
import dev.shortlist.reasons.RunReasons;
import dev.shortlist.run.rank.Portion;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Customer lookups, score reasons and audience profiles. Every lookup of a single customer is written to the audit log. */
public record CustomerService(
        ScoringEngine engine, Campaigns campaigns, Releases releases, ScoreService scores, AuditLog audit) {

    /** @param entity what the key identifies; null means "customer", or the workspace's only entity */
    public CustomerRecord find(Caller caller, String key, @Nullable String entity) {
        caller.may().seeCustomers().require();
        CustomerLookup lookup = new CustomerLookup(
                engine, releases, new EntityChoice(engine, releases).resolve(entity), Keys.text(key));
        return engine.committer().run(attempt -> {
            CustomerRecord found = lookup.find(
                    campaigns.settings(), caller.may().uncoverColumns(false).isGranted());
            return attempt.commit(() -> {
                String detail = found.erased() ? ErasedText.MARK : found.key();
                audit.record(caller, AuditLog.LOOKED_UP, new Ref("entity", found.entity()), detail);
                return found;
            });
        });
    }

    /** Checks the caller's permission and that the key has a score, and returns a task that explains the score. */
    public Supplier<RunReasons.Why> why(Caller caller, String id, String key) {
        scores.customer(caller, id, key);
        return () -> engine.committer().run(attempt -> {
            ScoreService.FoundCustomer stored = scores.customer(caller, id, key);
            RunReasons.Why why = new RunReasons(engine, engine.runs().get(id))
                    .why(key, stored.customer().score(), stored.customer().rank());
            return attempt.commit(() -> {
                audit.record(caller, AuditLog.LOOKED_UP, Ref.run(stored.run()), key);
                return why;
            });
        });
    }

    /** Checks the caller's permission, and returns a task that compares the top of a run with the rest. */
    public Supplier<AudienceProfile> profileOfTop(Caller caller, String id, Portion top) {
        new CustomerAccess(engine).to(caller, engine.runs().get(id)).require();
        return () -> engine.committer()
                .read(attempt -> new Profiler(engine).ofTop(engine.runs().get(id), top));
    }

    /** Checks the caller's permission, and returns a task that compares a release's audience with the rest of its run. */
    public Supplier<AudienceProfile> profileOfRelease(Caller caller, String id) {
        caller.may().seeCustomers().require();
        releases.get(id);
        return () -> engine.committer().read(attempt -> new Profiler(engine).ofRelease(releases.get(id)));
    }
}
