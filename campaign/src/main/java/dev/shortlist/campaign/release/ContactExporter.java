package dev.shortlist.campaign.release;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Joiner;
import dev.shortlist.Names;
import dev.shortlist.campaign.definition.SendDates;
import dev.shortlist.campaign.history.ContactTable;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.export.Destination;
import dev.shortlist.export.Export;
import dev.shortlist.export.Manifest;
import dev.shortlist.export.OutgoingList;
import dev.shortlist.export.Written;
import dev.shortlist.json.Fields;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes the contact history of a period as a table; see {@link ContactTable}. */
public record ContactExporter(ScoringEngine engine, Releases releases) {
    /** The first and last send dates, inclusive. */
    public record Period(LocalDate from, LocalDate to) {
        public static Period read(Fields fields) {
            LocalDate from = dateAt(fields, "from");
            LocalDate to = dateAt(fields, "to");
            if (from != null && to != null && from.isAfter(to)) {
                fields.problem(
                        "to", "the period ends on " + to + ", before it starts on " + from + ". Swap the two dates.");
            }
            return new Period(requireNonNullElse(from, LocalDate.EPOCH), requireNonNullElse(to, LocalDate.EPOCH));
        }

        private static @Nullable LocalDate dateAt(Fields fields, String key) {
            fields.required(key);
            return fields.parsed(key, SendDates::parse);
        }
    }

    /**
     * What an export of the contact history wrote.
     *
     * @param releases the numbers of the releases that the table has
     * @param checksum the SHA-256 of the first destination's file; null for a database table or a Parquet folder
     * @param guardedCells how many cells are escaped so that a spreadsheet does not run them as formulas
     */
    public record Summary(
            LocalDate from,
            LocalDate to,
            long count,
            List<Long> releases,
            @Nullable String checksum,
            long guardedCells,
            List<String> warnings) {}

    /** A callback that runs in the commit, before the rows become visible at a destination. */
    public interface Journal {
        void record(Export.Contacts contents, Destination destination, Written written);
    }

    public Summary export(Period period, List<Destination> destinations, Journal journal) {
        return engine.committer().run(attempt -> {
            List<Release> found = releases.openBetween(period.from, period.to);
            Export.Contacts contents = new Export.Contacts(found.stream()
                    .collect(Collectors.toMap(
                            Release::id, release -> release.neverExported().size())));
            ContactTable table = new ContactTable(engine, found, attempt.scratch(Releases.DIRECTORY + "/"));
            OutgoingList list = OutgoingList.of(table.rows(), table.count(), new Manifest.Subject("contacts"));
            List<Written> files = destinations.stream()
                    .map(destination -> destination.write(
                            list,
                            Destination.Gate.committing(
                                    attempt, written -> journal.record(contents, destination, written))))
                    .toList();
            return new Summary(
                    period.from,
                    period.to,
                    table.count(),
                    found.stream().map(Release::id).toList(),
                    files.get(0).checksum(),
                    files.get(0).guardedCells(),
                    warnings(found));
        });
    }

    private static List<String> warnings(List<Release> found) {
        List<Long> pruned =
                found.stream().filter(Release::pruned).map(Release::id).toList();
        return pruned.isEmpty()
                ? List.of()
                : List.of(
                        "The period has pruned releases ("
                                + Names.shorten(Joiner.on(", ").join(pruned))
                                + "). Their contacts and controls are all in the table, and the column pruned marks them. Their scores and reasons may be gone.");
    }
}
