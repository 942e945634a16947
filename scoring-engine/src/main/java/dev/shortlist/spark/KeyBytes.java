package dev.shortlist.spark;

import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;
import org.apache.spark.sql.classic.ExpressionUtils;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import scala.Option;

/** Tests whether a text key can be used as it is, with no trimming or repair. Reading its bytes takes a fraction of the time of Spark's text functions. */
public final class KeyBytes {
    private KeyBytes() {}

    /** Whether a key is not empty, has no space around it, and does not start like 1.2, 1,2 or 1E+. */
    public static Column isPlain(Column text) {
        return ExpressionUtils.column(new StaticInvoke(
                KeyBytes.class,
                DataTypes.BooleanType,
                "areBytesPlain",
                SparkValues.seq(List.of(ExpressionUtils.expression(text))),
                SparkValues.seq(List.of()),
                true,
                false,
                true,
                Option.empty()));
    }

    /** Whether a key is not empty, has no space around it, and does not start like 1.2, 1,2 or 1E+. Spark's generated code calls this. */
    public static boolean areBytesPlain(UTF8String key) {
        int length = key.numBytes();
        return length > 0
                && key.getByte(0) != ' '
                && key.getByte(length - 1) != ' '
                && (length < 3 || (key.getByte(1) != '.' && key.getByte(1) != ',' && key.getByte(2) != '+'));
    }
}
