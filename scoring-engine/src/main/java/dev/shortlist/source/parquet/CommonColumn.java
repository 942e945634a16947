package dev.shortlist.source.parquet;

import static java.util.Objects.requireNonNullElse;

import dev.shortlist.Names;
import dev.shortlist.source.KeyColumn;
import dev.shortlist.source.Table;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/**
 * A column as all the files of a source give it. Tools choose its type anew for each file that they write: pandas turns
 * whole numbers into doubles where one is blank, and Arrow gives a column with only nulls a type of its own.
 *
 * @param forms the distinct stored forms of the column, in the files where it has values
 * @param type a type that can hold all the forms; a form that conflicts with the earlier forms is ignored
 * @param lacking whether the column is absent from some file
 */
record CommonColumn(String name, List<StoredColumn> forms, DataType type, boolean lacking) {
    private static final long EXACT_IN_DOUBLE = 1L << 53;

    /** @param forms each way in which the files store the column; {@code filled} lists only those of files where it has values */
    static CommonColumn of(List<StoredColumn> forms, List<StoredColumn> filled, boolean lacking) {
        DataType type = filled.stream()
                .filter(form -> form.problem() == null)
                .map(StoredColumn::shownType)
                .reduce((found, next) -> wider(found, next).orElse(found))
                .orElse(forms.get(0).shownType());
        return new CommonColumn(forms.get(0).name(), filled, type, lacking);
    }

    Metadata metadata() {
        MetadataBuilder marks = new MetadataBuilder();
        if (lacking
                || forms.stream().anyMatch(form -> !isRead(form) || form.form() == StoredColumn.Form.UNMARKED_TEXT)) {
            marks.putBoolean(Table.REFUSED, true);
        }
        if (forms.stream().anyMatch(form -> form.type() instanceof FloatType)) {
            marks.putBoolean(KeyColumn.FROM_FLOAT, true);
        }
        return marks.build();
    }

    /** Whether the column is read from files that store it in this way. If not, it holds only nulls there, or reading it is an error. */
    boolean isRead(StoredColumn stored) {
        return forms.contains(stored)
                && stored.problem() == null
                && wider(type, stored.shownType()).isPresent();
    }

    /**
     * Returns the column's values, in the common type, for a group of files that store it the same way.
     *
     * @param stored null if the files lack the column, which is then refused: Spark would fill it with nulls, which
     *     would lose the keys of an opt-out list or be scored as missing values
     */
    Column values(Dataset<Row> scan, @Nullable StoredColumn stored) {
        if (stored == null) {
            return new FileRefusal("has no column " + Names.quote(name)
                            + ", which other files of the source have (letter case matters). Write the file"
                            + " again with that column, or move it out of the folder")
                    .column(scan, type);
        } else if (!forms.contains(stored)) {
            return functions.lit(null).cast(type);
        } else if (!isRead(stored)) {
            String conflict = "holds " + stored.shownType().simpleString() + ", where other files of the source hold "
                    + type.simpleString() + ". Use one type in all files";
            return FileRefusal.ofColumn(name, requireNonNullElse(stored.problem(), conflict))
                    .column(scan, type);
        }
        Column values = stored.values(scan);
        if (type instanceof DoubleType && stored.shownType() instanceof LongType) {
            String problem =
                    "holds whole numbers too long for the doubles that other files of the source hold. Write them all as whole numbers or as text";
            Column inexact = functions.not(values.between(-EXACT_IN_DOUBLE, EXACT_IN_DOUBLE));
            Column refusal = FileRefusal.ofColumn(name, problem).column(scan, type);
            return functions.when(inexact, refusal).otherwise(values.cast(type));
        }
        return values.cast(type);
    }

    private static Optional<DataType> wider(DataType one, DataType other) {
        if (one.equals(other)) {
            return Optional.of(one);
        } else if (one instanceof DatetimeType && other instanceof DatetimeType) {
            return Optional.of(
                    one instanceof TimestampType || other instanceof TimestampType
                            ? DataTypes.TimestampType
                            : DataTypes.TimestampNTZType);
        } else if (!(one instanceof NumericType && other instanceof NumericType)) {
            return Optional.empty();
        } else if (one instanceof IntegralType && other instanceof IntegralType) {
            return Optional.of(DataTypes.LongType);
        } else if (Stream.of(one, other).anyMatch(type -> type instanceof DoubleType || type instanceof FloatType)) {
            return Optional.of(DataTypes.DoubleType);
        }
        DecimalType first = asDecimal(one);
        DecimalType second = asDecimal(other);
        int scale = Math.max(first.scale(), second.scale());
        int precision = scale + Math.max(first.precision() - first.scale(), second.precision() - second.scale());
        return precision > DecimalType.MAX_PRECISION()
                ? Optional.empty()
                : Optional.of(DataTypes.createDecimalType(precision, scale));
    }

    private static DecimalType asDecimal(DataType type) {
        return type instanceof DecimalType decimal
                ? decimal
                : DataTypes.createDecimalType(type instanceof LongType ? 19 : 10, 0);
    }
}
