package dev.shortlist.cli;

import static dev.shortlist.display.Numbers.count;
import static dev.shortlist.display.Sentences.ifAny;

import com.google.common.base.Joiner;
import dev.shortlist.campaign.release.Receipt;
import dev.shortlist.display.Grid;
import dev.shortlist.display.Numbers;
import dev.shortlist.export.Destination;
import dev.shortlist.export.OutgoingList;
import dev.shortlist.export.WrittenFile;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The validated destinations of a list: a file, a database table, both or neither. */
record Destinations(@Nullable Destination file, @Nullable Destination table) {

    /**
     * Where a list was written.
     *
     * @param export the export's receipt; null unless the list belongs to a release
     */
    record Sent(
            @Nullable String out,
            @Nullable String outTable,
            long guardedCells,
            @Nullable Receipt export) {
        String text() {
            return (export == null ? "" : receipt(export))
                    + (export != null && export.files().size() > 1
                            ? "These files and their manifest are named after "
                            : "The list is in ")
                    + join(out, outTable) + "\n"
                    + ifAny(
                            "",
                            guardedCells,
                            " of its cells got a leading ', so that no spreadsheet runs them as formulas.\n")
                    + (export == null ? "" : CampaignText.warnings(export.warnings()));
        }

        private static String receipt(Receipt export) {
            return "Exported " + count(export.count())
                    + ifAny(" and ", export.seeds(), " seed rows")
                    + ifAny(
                            ", withholding ",
                            export.withheld() - export.withoutRow(),
                            " who have opted out or left the source since, or whom a cap or the holdout now leaves out")
                    + ifAny(", withholding ", export.withoutRow(), " who have no row in a source of the layout")
                    + ifAny(", leaving out ", export.undelivered(), " who were undelivered")
                    + ifAny(", without ", export.erased(), " who have been erased")
                    + ". SHA-256 " + export.checksum() + "\n"
                    + (export.files().size() == 1
                            ? ""
                            : TextTable.of(Grid.of(export.files())
                                    .column("file", WrittenFile::file)
                                    .column("rows", each -> Numbers.count(each.count()))
                                    .build()));
        }
    }

    boolean isEmpty() {
        return all().isEmpty();
    }

    List<Destination> all() {
        return Stream.of(file, table).filter(Objects::nonNull).toList();
    }

    Sent write(OutgoingList list) {
        long guardedCells = all().stream()
                .mapToLong(place -> place.write(list).guardedCells())
                .sum();
        return sent(guardedCells, null);
    }

    Sent sent(Receipt receipt) {
        return sent(receipt.guardedCells(), receipt);
    }

    Sent sent(long guardedCells, @Nullable Receipt receipt) {
        return new Sent(Objects.toString(file, null), Objects.toString(table, null), guardedCells, receipt);
    }

    /** Names the destinations for the audit log. */
    @Override
    public String toString() {
        return join(file, table);
    }

    private static String join(@Nullable Object file, @Nullable Object table) {
        return Joiner.on(" and ").skipNulls().join(file, table);
    }
}
