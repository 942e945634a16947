package dev.shortlist.campaign.selection;

import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.Campaign;
import dev.shortlist.campaign.ContactCap;
import dev.shortlist.campaign.Settings;
import dev.shortlist.campaign.release.Release;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.ranking.Keys;
import dev.shortlist.rows.StoredRows;
import dev.shortlist.source.Source;
import dev.shortlist.source.Table;
import dev.shortlist.spark.Spark;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

/**
 * Removes those for whom one more contact would break the cap.
 *
 * @param history the releases that count as contacts near the send date
 */
record CapRule(
        ContactCap cap,
        LocalDate date,
        List<Release> history,
        List<Settings.PastContacts> pastContacts,
        ScoringEngine engine)
        implements Rule {
    @Override
    public String name() {
        return "contact cap";
    }

    @Override
    public JavaRDD<byte[]> judge(Board board, JavaRDD<byte[]> verdicts, Findings findings) {
        ContactCap limit = cap;
        return Stream.concat(
                        history.stream().map(release -> contacts(board, release)),
                        pastContacts.stream().flatMap(past -> contacts(board, past, findings).stream()))
                .reduce(Records::plus)
                .map(contacts -> Exchange.match(
                        board,
                        board.ids(name(), null),
                        contacts,
                        offsets -> limit.isReachedBy(offsets) ? Verdict.HIT : 0))
                .orElseGet(() -> verdicts.map(part -> new byte[part.length]));
    }

    private Records contacts(Board board, Release release) {
        Dataset<Row> contacted = release.frozen()
                .contacts()
                .dataset(engine.spark().session(), engine.folder())
                .where(Spark.column(Release.CELL).notEqual(Campaign.CONTROL));
        return Records.of(
                board,
                contacted,
                Spark.column(StoredRows.KEY),
                functions.lit(ChronoUnit.DAYS.between(date, release.date())));
    }

    /** A contact whose date cannot be read may have been today. */
    private Optional<Records> contacts(Board board, Settings.PastContacts past, Findings findings) {
        Source source = engine.sources().resolve(past.source());
        if (!source.definition().entity().equals(board.entity())) {
            findings.warnings.add("The past contacts in " + source.title() + " are of entity "
                    + source.definition().entity() + ", so they do not count for this run's " + board.entity() + ".");
            return Optional.empty();
        }
        try (Table table = engine.sources().openWhole(source)) {
            if (source.definition().key() == null) {
                throw ShortlistException.invalid(
                        "Source " + past.source() + ", which holds the past contacts, has no key. Set its key.");
            }
            if (table.rows().isEmpty()) {
                findings.doubt(
                        past.source(),
                        "Source " + past.source()
                                + ", which holds the past contacts, is empty, and would pass every cap.");
            }
            Column offset = functions.coalesce(
                    functions.datediff(table.dates(table.column(past.date())), functions.lit(date)), functions.lit(0));
            return Optional.of(Records.of(
                    board,
                    table.rows().where(functions.abs(offset).lt(cap.days())),
                    Keys.of(table, table.requireKey()),
                    offset));
        }
    }
}
