package dev.shortlist.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.shortlist.spark.Cells;
import dev.shortlist.spark.SparkValues;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Rows packed into bytes, which is how they wait between scoring and ranking. A cell is a byte that says whether it
 * has a value, then either eight bytes, or a length and that many bytes.
 */
public final class Block {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private static final int MAX_DIGITS = 19;

    private byte[] bytes;
    private int size;

    public Block() {
        this(256);
    }

    public Block(int capacity) {
        bytes = new byte[capacity];
    }

    public static long longAt(byte[] bytes, int at) {
        return (long) LONGS.get(bytes, at);
    }

    public static int intAt(byte[] bytes, int at) {
        return (int) INTS.get(bytes, at);
    }

    /** Reads a packed cell as the object that {@link Field.Type} names. */
    public static @Nullable Object readCell(Field field, ByteBuffer cells) {
        if (cells.get() == 0) {
            return null;
        } else if (!field.isBytes()) {
            return field.valueOf(cells.getLong());
        }
        byte[] value = new byte[cells.getInt()];
        cells.get(value);
        return field.valueOf(value, 0, value.length);
    }

    /** Returns a reader of the values that a block holds between two offsets. */
    public static ByteBuffer reader(byte[] bytes, int from, int to) {
        return ByteBuffer.wrap(bytes, from, to - from).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Returns the backing array without copying it. The array is valid only until the next addition. */
    public byte[] bytes() {
        return bytes;
    }

    public byte[] toArray() {
        return Arrays.copyOf(bytes, size);
    }

    public int size() {
        return size;
    }

    public void truncate(int newSize) {
        size = newSize;
    }

    public void addLong(long value) {
        int at = reserve(Long.BYTES);
        LONGS.set(bytes, at, value);
    }

    /** Appends the UTF-8 bytes of a text in a Spark row, or the digits of a whole number if {@code type} is INTEGER. A null appends nothing. */
    public void addText(Field.Type type, Cells row, int ordinal) {
        if (row.isNull(ordinal)) {
            return;
        }
        if (type == Field.Type.INTEGER) {
            addDigits(row.getLong(ordinal));
        } else {
            int at = reserve(row.textBytes(ordinal));
            row.copyText(ordinal, bytes, at);
        }
    }

    /** Appends the decimal text of a whole number. */
    public void addDigits(long number) {
        if (number < 0) {
            addByte('-');
        }
        // The digits are taken from the negative of the magnitude, because Long.MIN_VALUE has no positive counterpart.
        long rest = -Math.abs(number);
        int count = 1;
        for (long power = -10; count < MAX_DIGITS && rest <= power; power *= 10) {
            count++;
        }
        int start = reserve(count);
        for (int at = start + count - 1; at >= start; at--) {
            long higher = rest / 10;
            bytes[at] = (byte) ('0' + higher * 10 - rest);
            rest = higher;
        }
    }

    public void addDouble(double value) {
        addLong(Double.doubleToRawLongBits(value));
    }

    public void addInt(int value) {
        setInt(reserve(Integer.BYTES), value);
    }

    public void setInt(int at, int value) {
        INTS.set(bytes, at, value);
    }

    public void setLong(int at, long value) {
        LONGS.set(bytes, at, value);
    }

    public void add(byte[] source, int from, int length) {
        int at = reserve(length);
        System.arraycopy(source, from, bytes, at, length);
    }

    /** Appends what is left of a buffer, without moving its position. */
    public void add(ByteBuffer source) {
        int at = reserve(source.remaining());
        source.get(source.position(), bytes, at, source.remaining());
    }

    public void addCell(long bits) {
        addByte(1);
        addLong(bits);
    }

    /** Appends an eight-byte column value, {@code bits}, if {@code present} is true, and a null otherwise. */
    public void addCellIf(boolean present, long bits) {
        if (present) {
            addCell(bits);
        } else {
            addByte(0);
        }
    }

    void addCell(byte[] source, int from, int length) {
        addByte(1);
        addInt(length);
        add(source, from, length);
    }

    private void addCell(byte[] value) {
        addCell(value, 0, value.length);
    }

    /** Adds a cell of a Spark row, whose type is the field's {@link Field#sparkType}. */
    public void addCell(Field field, Cells row, int ordinal) {
        if (row.isNull(ordinal)) {
            addByte(0);
            return;
        }
        switch (field.type()) {
            case TEXT -> {
                addByte(1);
                int length = reserve(Integer.BYTES);
                addText(Field.Type.TEXT, row, ordinal);
                setInt(length, size - length - Integer.BYTES);
            }
            case INTEGER, TIMESTAMP -> addCell(row.getLong(ordinal));
            case DOUBLE -> addCell(Double.doubleToRawLongBits(row.getDouble(ordinal)));
            case FLOAT -> addCell(Float.floatToRawIntBits(row.getFloat(ordinal)));
            case BOOLEAN -> addCell(row.getBoolean(ordinal) ? 1 : 0);
            case DATE -> addCell(row.getInt(ordinal));
            case DECIMAL -> addCell(field, row.getDecimal(ordinal, field.precision(), field.scale()));
        }
    }

    /** Adds a cell from a Java value, whose class must match the field's type: for example, LocalDate for a date. */
    public void addCell(Field field, @Nullable Object value) {
        if (value == null) {
            addByte(0);
            return;
        }
        switch (field.type()) {
            case TEXT -> addCell(value.toString().getBytes(UTF_8));
            case INTEGER -> addCell(((Number) value).longValue());
            case DOUBLE -> addCell(Double.doubleToRawLongBits(((Number) value).doubleValue()));
            case FLOAT -> addCell(Float.floatToRawIntBits((Float) value));
            case BOOLEAN -> addCell((Boolean) value ? 1 : 0);
            case DATE -> addCell(((LocalDate) value).toEpochDay());
            case TIMESTAMP -> addCell(SparkValues.micros((Instant) value));
            case DECIMAL -> {
                BigInteger digits = ((BigDecimal) value).setScale(field.scale()).unscaledValue();
                if (field.isBytes()) {
                    addCell(digits.toByteArray());
                } else {
                    addCell(digits.longValueExact());
                }
            }
        }
    }

    public void addByte(int value) {
        int at = reserve(1);
        bytes[at] = (byte) value;
    }

    private int reserve(int length) {
        if (size + length > bytes.length) {
            bytes = Arrays.copyOf(
                    bytes, Math.max(Math.addExact(size, length), size < 1 << 26 ? 2 * size : size + size / 2));
        }
        size += length;
        return size - length;
    }
}
