package dev.shortlist.scorer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.shortlist.ShortlistException;
import dev.shortlist.model.Batch;
import dev.shortlist.model.Disagreement;
import dev.shortlist.model.InputColumn;
import dev.shortlist.model.Reject;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/** Scores Spark's rows a batch at a time, on one thread. A cell may be in Spark's usual form or in that of {@link Packing}. */
final class RowScorer {
    /** The job fails once a column has had this many codes for a model of labels, or the reverse, and no category that the model knows. */
    private static final int UNKNOWN_CELLS_TO_FAIL = 100;

    private final Binding.BoundInput[] inputs;
    private final Batch batch;
    private int rows;

    RowScorer(Batch batch, Binding binding) {
        this.batch = batch;
        inputs = binding.inputs().toArray(Binding.BoundInput[]::new);
    }

    /** Adds a row to the next batch, which must have room for it. */
    void add(Row row) {
        if (rows == 0) {
            batch.clear();
        }
        for (int input = 0; input < inputs.length; input++) {
            set(input, rows, row.get(inputs[input].position()));
        }
        rows++;
    }

    /** Scores the rows that were added since the last call. The returned batch has their results until another row is added. */
    Batch score() {
        int count = rows;
        rows = 0;
        for (int input = 0; input < inputs.length; input++) {
            batch.column(input).requireKnownKind(UNKNOWN_CELLS_TO_FAIL);
        }
        batch.score(count);
        try {
            batch.verifySample(count);
        } catch (Disagreement e) {
            throw new IllegalStateException(
                    "The job is stopped, because on one row " + e.getMessage()
                            + ". Score this model with withReferenceEngine().",
                    e);
        }
        return batch;
    }

    private void set(int input, int row, @Nullable Object cell) {
        InputColumn column = batch.column(input);
        try {
            convert(column, row, cell, inputs[input].type());
        } catch (ShortlistException ambiguous) {
            // A run stops at text such as 03/04/2026, and asks for a setting of its source. A DataFrame has no
            // settings.
            String text = cell instanceof byte[] utf8 ? new String(utf8, UTF_8) : String.valueOf(cell);
            column.setMissing(row);
            batch.reject(
                    row,
                    new Reject(
                            inputs[input].name(),
                            "can be read in more than one way; convert the column from text first",
                            text));
        }
    }

    private static void convert(InputColumn column, int row, @Nullable Object cell, DataType type) {
        if (cell == null) {
            column.setMissing(row);
        } else if (cell instanceof byte[] utf8) {
            column.setUtf8(row, utf8, 0, utf8.length);
        } else if (cell instanceof Double number) {
            column.setDouble(row, number);
        } else if (cell instanceof Float number) {
            column.setFloat(row, number);
        } else if (cell instanceof BigDecimal number) {
            column.setDecimal(row, number);
        } else if (cell instanceof String text) {
            column.setText(row, text);
        } else if (cell instanceof Boolean flag) {
            column.setBoolean(row, flag);
        } else if (type instanceof DateType) {
            column.setDate(row, day(cell));
        } else if (type instanceof TimestampType) {
            column.setDateTime(row, LocalDateTime.ofInstant(instant(cell), ZoneOffset.UTC));
        } else if (cell instanceof LocalDateTime time) {
            column.setDateTime(row, time);
        } else {
            column.setLong(row, ((Number) cell).longValue());
        }
    }

    private static LocalDate day(Object cell) {
        if (cell instanceof Integer days) {
            return LocalDate.ofEpochDay(days);
        }
        return cell instanceof java.sql.Date date ? date.toLocalDate() : (LocalDate) cell;
    }

    private static Instant instant(Object cell) {
        if (cell instanceof Long micros) {
            return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
        }
        if (cell instanceof java.sql.Timestamp timestamp) {
            // Before 1900, Java's legacy calendar and zones differ from Spark's, and Spark keeps the local time and not
            // the instant.
            LocalDateTime local = timestamp.toLocalDateTime();
            return local.getYear() < 1900 ? local.atZone(ZoneId.systemDefault()).toInstant() : timestamp.toInstant();
        }
        return (Instant) cell;
    }
}
