package dev.shortlist.source.csv;

import dev.shortlist.ShortlistException;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The records of a CSV file below its header, without a total at its foot. */
final class CsvBody implements AutoCloseable {
    private static final Pattern TOTAL = Pattern.compile(
            "(?iu)((grand|sub) ?-?)?(totals?|totale|totaal|sum|summe|gesamt(ergebnis|summe)?)( g[eé]n[eé]ral)?( ?\\(.*\\))?:?");
    private static final int LONGEST_TOTAL = 20;

    private final CsvRecords records;
    private final int keyPosition;
    private final BooleanSupplier endsFile;
    private final Matcher total = TOTAL.matcher("");
    private @Nullable String @Nullable [] upcoming;
    private boolean totalIsValue;
    private long line;

    /**
     * @param skipped the number of title and header records to skip
     * @param keyPosition the index of the key column; negative if the file has no key
     * @param endsFile whether these records are the last in the file
     */
    CsvBody(CsvRecords records, int skipped, int keyPosition, BooleanSupplier endsFile) {
        this.records = records;
        this.endsFile = endsFile;
        this.keyPosition = keyPosition;
        for (int i = 0; i < skipped; i++) {
            if (records.next() == null) {
                throw ShortlistException.invalid("The header of a CSV file is longer than one Spark partition. Raise"
                        + " spark.sql.files.maxPartitionBytes.");
            }
        }
        upcoming = records.next();
    }

    /** The next record, or null at the end. */
    @Nullable
    String @Nullable [] next() {
        @Nullable String[] cells = upcoming;
        if (cells == null) {
            return null;
        }
        line = records.line();
        upcoming = records.next();
        boolean labelled = isTotal(label(cells));
        // In a file without a key, the first column may be one in which Total is a value like any other.
        boolean foot = upcoming == null && labelled && cells.length > 1 && !totalIsValue && endsFile.getAsBoolean();
        totalIsValue |= labelled && keyPosition < 0;
        return foot ? null : cells;
    }

    /** Whether a record is a subtotal row. "Subtotal" counts in the key or the first column, but "North Total" only in the key. */
    boolean isSubtotal(@Nullable String[] cells) {
        String label = label(cells);
        if (label == null
                || !label.regionMatches(true, label.length() - "total".length(), "total", 0, "total".length())) {
            return false;
        }
        return key(cells) != null
                ? label.endsWith(" Total") || isTotal(label)
                : label.length() > "total".length() && isTotal(label);
    }

    /** The line on which the last record started. */
    long line() {
        return records.inFile(line);
    }

    private @Nullable String key(@Nullable String[] cells) {
        return keyPosition >= 0 && keyPosition < cells.length ? cells[keyPosition] : null;
    }

    private @Nullable String label(@Nullable String[] cells) {
        String key = key(cells);
        return key != null ? key : cells[0];
    }

    private boolean isTotal(@Nullable String cell) {
        return cell != null
                && !cell.isEmpty()
                && cell.length() <= LONGEST_TOTAL
                && Character.isLetter(cell.charAt(0))
                && !Character.isDigit(cell.charAt(cell.length() - 1))
                && total.reset(cell).matches();
    }

    @Override
    public void close() {
        records.close();
    }
}
