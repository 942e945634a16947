package dev.shortlist.service;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.shortlist.access.Caller;
import dev.shortlist.campaign.release.ContactExporter;
import dev.shortlist.campaign.release.Receipt;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.export.Written;
import dev.shortlist.run.rank.Portion;
import dev.shortlist.source.jdbc.TableDestination;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Writes a run's scores, a release's list or the contact history to a database table, for a request to the server or for a schedule. */
public record TableExportService(ScoringEngine engine, ScoreService scores, ExportService exports) {
    /**
     * The table to write.
     *
     * @param name the table, as {@code SOURCE:TABLE}
     */
    public record Target(String name, TableDestination.Foreign foreign) {}

    /** The answer to a request that wrote scores. */
    public record WrittenScores(String outTable, long count) {}

    /** The answer to a request that wrote a release. */
    public record WrittenRelease(String outTable, Receipt export) {}

    /** The answer to a request that wrote the contact history. */
    public record WrittenContacts(
            String outTable, @JsonUnwrapped ContactExporter.Summary written) {}

    /** Checks the caller's permission, and returns a task that writes the top of a run, or all of the run if {@code top} is null. */
    public Supplier<WrittenScores> scores(Caller caller, String run, @Nullable Portion top, Target table) {
        caller.may().writeTables().require();
        return () -> writeScores(caller, run, top, table);
    }

    WrittenScores writeScores(Caller caller, String run, @Nullable Portion top, Target table) {
        Written written = openUnlessItHeldAList(table).write(scores.list(caller, run, top, table.name));
        return new WrittenScores(table.name, written.files().get(0).count());
    }

    /** Checks the caller's permission, and returns a task that exports a release. */
    public Supplier<WrittenRelease> release(Caller caller, String release, List<String> allowed, Target table) {
        caller.may().writeTables().require();
        return () -> new WrittenRelease(table.name, exports.export(caller, release, allowed, List.of(open(table))));
    }

    /** Checks the caller's permission, and returns a task that writes the contact history of a period. */
    public Supplier<WrittenContacts> contacts(Caller caller, ContactExporter.Period period, Target table) {
        caller.may().writeTables().require();
        return () -> new WrittenContacts(
                table.name, exports.exportContacts(caller, () -> period, List.of(openUnlessItHeldAList(table))));
    }

    private TableDestination openUnlessItHeldAList(Target table) {
        TableDestination destination = open(table);
        destination.requireHeldNoList(engine.exports().releaseDestinations());
        return destination;
    }

    TableDestination open(Target table) {
        return TableDestination.at(table.name, engine.sources(), table.foreign);
    }
}
