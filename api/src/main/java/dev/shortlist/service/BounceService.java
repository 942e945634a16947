package dev.shortlist.service;

import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.campaign.feedback.BounceLoader;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.campaign.ledger.Confirmation;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.source.SourceDefinition;
import dev.shortlist.source.Uploads;
import java.io.InputStream;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** Loads bounce files, which list the customers whose messages were not delivered. */
public record BounceService(ScoringEngine engine, Releases releases, BounceLoader loader, AuditLog audit) {

    /**
     * Stores an uploaded bounce file until it has been loaded.
     *
     * @param definition maps the file's stored name to the settings for reading it
     */
    public SourceDefinition upload(
            Caller caller, String id, Function<String, SourceDefinition> definition, Supplier<InputStream> csv) {
        requireRight(caller, id);
        SourceDefinition file = definition.apply(Uploads.newFile());
        engine.sources().uploads().write(file, csv.get());
        return file;
    }

    /** Checks the caller's permission, and returns a task that marks the file's customers as undelivered. */
    public Supplier<BounceLoader.Result> load(
            Caller caller, String id, SourceDefinition file, Confirmation confirmation) {
        Release release = requireRight(caller, id);
        return () -> {
            try {
                return loader.load(release.id(), file, confirmation, result -> {
                    String detail = result.added() + " of a file of " + result.keys() + " keys";
                    audit.record(caller, "undelivered", release.ref(), detail);
                });
            } finally {
                Optional.ofNullable(file.upload()).ifPresent(engine.folder()::delete);
            }
        };
    }

    private Release requireRight(Caller caller, String id) {
        caller.may().loadBounces().require();
        return loader.exported(releases.get(id).id());
    }
}
