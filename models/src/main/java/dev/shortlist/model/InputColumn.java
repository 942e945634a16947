package dev.shortlist.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.shortlist.text.TextFormat;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Takes one input's cells in whatever type the source has, and converts them to the type that the model declares. A
 * cell that will not convert rejects its row; it never turns into a missing value.
 */
public final class InputColumn {
    private final Input input;
    private final Input.Type type;
    private final TextFormat format;
    private final double[] numbers;
    private final @Nullable Object[] objects;
    private final Batch batch;
    private final Categories categories;
    private boolean sawKnown;
    private long unknownCells;
    private @Nullable String unknown;

    InputColumn(
            Input input,
            TextFormat format,
            ToDoubleFunction<String> codes,
            double[] numbers,
            @Nullable Object[] objects,
            Batch batch) {
        this.input = input;
        this.type = input.type();
        this.format = format;
        this.numbers = numbers;
        this.objects = objects;
        this.batch = batch;
        this.categories = new Categories(input, format, codes);
    }

    public void setMissing(int row) {
        numbers[row] = Double.NaN;
    }

    /** Sets a cell from a double. NaN counts as a missing value, as it does in the tools that train models. */
    public void setDouble(int row, double value) {
        if (type == Input.Type.DOUBLE || Double.isNaN(value)) {
            numbers[row] = Double.isNaN(value) ? Double.NaN : value + 0.0;
        } else if (type == Input.Type.FLOAT) {
            numbers[row] = (float) value + 0.0;
        } else if ((type == Input.Type.INTEGER && value == (int) value)
                || (type == Input.Type.BOOLEAN && (value == 0 || value == 1))) {
            numbers[row] = value + 0.0;
        } else if (type == Input.Type.INTEGER) {
            boolean whole = value == Math.rint(value);
            reject(row, whole ? "is too large for the model's 32-bit integers" : "is not a whole number", spell(value));
        } else {
            setText(row, spell(value));
        }
    }

    public void setFloat(int row, float value) {
        setDouble(row, type == Input.Type.TEXT ? Double.parseDouble(Float.toString(value)) : value);
    }

    public void setLong(int row, long value) {
        if (type.isNumber()) {
            setDouble(row, (double) value);
        } else {
            setText(row, Long.toString(value));
        }
    }

    public void setDecimal(int row, BigDecimal value) {
        if (type.isNumber()) {
            setDouble(row, value.doubleValue());
        } else {
            setText(row, value.stripTrailingZeros().toPlainString());
        }
    }

    public void setBoolean(int row, boolean value) {
        if (type == Input.Type.TEXT) {
            setCategory(row, categories.of(value));
        } else {
            setLong(row, value ? 1 : 0);
        }
    }

    public void setDate(int row, LocalDate value) {
        if (type == Input.Type.TEXT) {
            setText(row, value.toString());
        } else {
            setDateTime(row, value.atStartOfDay());
        }
    }

    public void setDateTime(int row, LocalDateTime exact) {
        LocalDateTime value = type == Input.Type.TEXT ? exact : Moments.truncated(exact);
        switch (type) {
            case DATE ->
                setObject(
                        row,
                        Moments.of(value.toLocalDate()),
                        value.toLocalDate().toString());
            case DATE_TIME -> setObject(row, Moments.of(value), DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(value));
            case TIME ->
                setObject(row, Moments.of(value.toLocalTime()), DateTimeFormatter.ISO_LOCAL_TIME.format(value));
            default -> setText(row, DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(value));
        }
    }

    /** Sets a cell from UTF-8 bytes. A category that was seen before is looked up without allocating a String. */
    public void setUtf8(int row, byte[] bytes, int offset, int length) {
        if (type == Input.Type.TEXT) {
            setCategory(row, categories.of(bytes, offset, length));
        } else {
            setText(row, new String(bytes, offset, length, UTF_8));
        }
    }

    public void setText(int row, String text) {
        if (type == Input.Type.TEXT) {
            setCategory(row, categories.of(text));
            return;
        }
        String cell = text.strip();
        if (format.isAbsent(cell)) {
            setMissing(row);
        } else if (type.isNumber()) {
            double number = format.number(cell);
            if (Double.isNaN(number)) {
                reject(row, "is not a number", cell);
            } else {
                setDouble(row, number);
            }
        } else if (type == Input.Type.BOOLEAN) {
            Boolean flag = TextFormat.flag(cell);
            if (flag == null) {
                reject(row, "is not true or false", cell);
            } else {
                numbers[row] = flag ? 1 : 0;
            }
        } else {
            LocalDateTime moment = format.dateTime(cell);
            if (moment == null && type == Input.Type.TIME) {
                moment = format.dateTime("1970-01-01 " + cell);
            }
            if (moment == null) {
                reject(row, type == Input.Type.TIME ? "is not a time" : "is not a date", cell);
            } else {
                setDateTime(row, moment);
            }
        }
    }

    /** Whether the input's type is text. Conversion to text never rejects a cell. */
    public boolean takesText() {
        return type == Input.Type.TEXT;
    }

    /** Copies the converted text of row {@code earlier} to {@code row}. */
    public void repeatText(int row, int earlier) {
        numbers[row] = numbers[earlier];
        objects[row] = objects[earlier];
    }

    /** Whether any cell so far matched a category that the model mentions. */
    public boolean sawKnownCategory() {
        return sawKnown;
    }

    /** Returns the first cell that matched no category that the model mentions, or null if there has been no such cell. */
    public @Nullable String unknownCategory() {
        return unknown;
    }

    /** Throws if at least {@code enough} cells have been seen, none was a known category, and the column holds codes for labels or labels for codes. */
    public void requireKnownKind(int enough) {
        if (!sawKnown
                && unknown != null
                && unknownCells >= enough
                && !input.validValues().isEmpty()) {
            input.requireKindOf(unknown);
        }
    }

    /** The converted value of a number or a flag; NaN if it is missing. */
    public double number(int row) {
        return numbers[row];
    }

    /** The converted value as text, or null if it is missing. */
    public @Nullable String text(int row) {
        if (Double.isNaN(numbers[row])) {
            return null;
        }
        Object object = objects[row];
        if (object != null) {
            return object.toString();
        }
        double number = numbers[row];
        return spell(type == Input.Type.FLOAT ? Double.parseDouble(Float.toString((float) number)) : number);
    }

    private void setCategory(int row, Categories.Category category) {
        numbers[row] = category.code();
        objects[row] = category.text();
        if (category.known()) {
            sawKnown = true;
        } else if (category.text() != null && unknownCells++ == 0) {
            unknown = category.text();
        }
    }

    private void setObject(int row, double number, String value) {
        numbers[row] = number;
        objects[row] = value;
    }

    private void reject(int row, String reason, String value) {
        setMissing(row);
        if (!input.missingValues().contains(value)) {
            batch.reject(row, new Reject(input.name(), reason, value));
        }
    }

    private static String spell(double value) {
        return Double.isFinite(value)
                ? BigDecimal.valueOf(value).stripTrailingZeros().toPlainString()
                : Double.toString(value);
    }
}
