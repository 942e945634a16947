package dev.shortlist.source.parquet;

import dev.shortlist.Message;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.spark.ParquetScan;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A placeholder for a column that a file cannot supply. Only a job that uses the column fails.
 *
 * @param complaint the rest of the error message, after the file's name
 */
record FileRefusal(String complaint) implements UDF1<String, @Nullable Object> {
    static FileRefusal ofColumn(String column, String problem) {
        return new FileRefusal("has a column " + Names.quote(column) + " that " + problem);
    }

    Column column(Dataset<Row> scan, DataType type) {
        return functions.udf(this, type).apply(ParquetScan.label(scan));
    }

    @Override
    public @Nullable Object call(String file) {
        throw ShortlistException.invalid(Message.of("The file ")
                .then(file, Message.Clearance.CUSTOMER_DATA)
                .then(" " + complaint + "."));
    }
}
