package dev.shortlist.rows;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Rows packed into bytes, which is how they wait between scoring and ranking. A cell is a byte that says whether it
 * has a value, then either eight bytes, or a length and that many bytes.
 */
public final class Block {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private byte[] bytes = new byte[256];
    private int size;

    public static long longAt(byte[] bytes, int at) {
        return (long) LONGS.get(bytes, at);
    }

    public static int intAt(byte[] bytes, int at) {
        return (int) INTS.get(bytes, at);
    }

    /** Not a copy, and valid until the next addition. */
    public byte[] bytes() {
        return bytes;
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

    public void addCell(long bits) {
        addFlag(1);
        addLong(bits);
    }

    /** Adds a cell that is null unless it is present. */
    public void addCellIf(boolean present, long bits) {
        if (present) {
            addCell(bits);
        } else {
            addFlag(0);
        }
    }

    public void addCell(UTF8String text) {
        addFlag(1);
        addInt(text.numBytes());
        int at = reserve(text.numBytes());
        text.writeToMemory(bytes, org.apache.spark.unsafe.Platform.BYTE_ARRAY_OFFSET + (long) at);
    }

    /** Adds a cell of a Spark row, whose type is the field's {@link Field#sparkType}. */
    public void addCell(Field field, InternalRow row, int ordinal) {
        if (row.isNullAt(ordinal)) {
            addFlag(0);
            return;
        }
        switch (field.type()) {
            case TEXT -> addCell(row.getUTF8String(ordinal));
            case INTEGER, TIMESTAMP -> addCell(row.getLong(ordinal));
            case DOUBLE -> addCell(Double.doubleToRawLongBits(row.getDouble(ordinal)));
            case FLOAT -> addCell(Float.floatToRawIntBits(row.getFloat(ordinal)));
            case BOOLEAN -> addCell(row.getBoolean(ordinal) ? 1 : 0);
            case DATE -> addCell(row.getInt(ordinal));
            case DECIMAL ->
                addCell(
                        field,
                        row.getDecimal(ordinal, field.precision(), field.scale())
                                .toJavaBigDecimal());
        }
    }

    /** Adds a value of the class that the field's type is read back as. */
    public void addCell(Field field, @Nullable Object value) {
        if (value == null) {
            addFlag(0);
            return;
        }
        switch (field.type()) {
            case TEXT -> addCell(UTF8String.fromString(value.toString()));
            case INTEGER -> addCell(((Number) value).longValue());
            case DOUBLE -> addCell(Double.doubleToRawLongBits(((Number) value).doubleValue()));
            case FLOAT -> addCell(Float.floatToRawIntBits((Float) value));
            case BOOLEAN -> addCell((Boolean) value ? 1 : 0);
            case DATE -> addCell(((LocalDate) value).toEpochDay());
            case TIMESTAMP ->
                addCell(org.apache.spark.sql.catalyst.util.DateTimeUtils.instantToMicros((Instant) value));
            case DECIMAL -> {
                BigInteger digits = ((BigDecimal) value).setScale(field.scale()).unscaledValue();
                if (field.isBytes()) {
                    addCell(UTF8String.fromBytes(digits.toByteArray()));
                } else {
                    addCell(digits.longValueExact());
                }
            }
        }
    }

    private void addFlag(int present) {
        int at = reserve(1);
        bytes[at] = (byte) present;
    }

    private int reserve(int length) {
        if (size + length > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, length), size + size / 2));
        }
        size += length;
        return size - length;
    }
}
