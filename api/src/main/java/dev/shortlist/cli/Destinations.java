package dev.shortlist.cli;

import com.google.common.base.Joiner;
import dev.shortlist.campaign.release.Export;
import dev.shortlist.export.Destination;
import dev.shortlist.storage.RowSource;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The places that a list goes to, which have been checked. */
record Destinations(@Nullable Destination file, @Nullable Destination table) {
    /**
     * Where a list went.
     *
     * @param export null unless it is a release's
     */
    record Written(
            @Nullable String out, @Nullable String outTable, long guardedCells, Export.@Nullable Receipt export) {
        String text() {
            return (export == null
                            ? ""
                            : "Exported " + TextTable.cell(export.count())
                                    + (export.withheld() == 0
                                            ? ""
                                            : ", withholding " + TextTable.cell(export.withheld())
                                                    + " who have opted out or left the source since")
                                    + ". SHA-256 " + export.checksum() + "\n")
                    + "The list is in " + join(out, outTable) + "\n"
                    + (guardedCells == 0
                            ? ""
                            : TextTable.cell(guardedCells)
                                    + " of its cells got a leading ', so that no spreadsheet runs them as formulas.\n");
        }
    }

    boolean isEmpty() {
        return file == null && table == null;
    }

    Written write(RowSource rows) {
        return write(rows, null);
    }

    Written write(Export export) {
        return write(export.rows(), export.receipt());
    }

    private Written write(RowSource rows, Export.@Nullable Receipt receipt) {
        long guarded = Stream.of(file, table)
                .filter(Objects::nonNull)
                .mapToLong(place -> place.write(rows))
                .sum();
        return new Written(Objects.toString(file, null), Objects.toString(table, null), guarded, receipt);
    }

    /** For the audit log. */
    @Override
    public String toString() {
        return join(file, table);
    }

    private static String join(@Nullable Object file, @Nullable Object table) {
        return Joiner.on(" and ").skipNulls().join(file, table);
    }
}
