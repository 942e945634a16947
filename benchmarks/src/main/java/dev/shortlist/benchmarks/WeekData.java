package dev.shortlist.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

/** The synthetic files of a week: customers with four text columns to keep, their addresses, opt-outs and purchases. */
record WeekData(Path folder) {
    /** The kinds of data, which differ so that nothing is tuned to one of them. */
    enum Shape {
        /** Random keys of 36 characters. Every customer is as likely to buy. */
        UUID("regexp_replace(md5(string(id)), '(.{8})(.{4})(.{4})(.{4})(.{12})', '$1-$2-$3-$4-$5')", 1, 1),
        /** Sequential whole numbers. */
        INTEGER("id", 1, 1),
        /** Keys of varying length with a common start, wide addresses, and a tenth of the customers making over half the purchases. */
        SKEWED("concat('CRM-EUROPE-RETAIL-', id * 7919, repeat('X', int(id % 13)))", 4, 4);

        private final String key;
        private final int addressLines;
        private final int skew;

        /** @param key SQL for the key of the customer with the number {@code id} */
        Shape(String key, int addressLines, int skew) {
            this.key = key;
            this.addressLines = addressLines;
            this.skew = skew;
        }
    }

    /** Purchases fall in the 40 days after this date. */
    static final LocalDate SEND_DATE = LocalDate.of(2026, 1, 5);

    /** Returns the files, which are made once. A tenth of the customers have opted out, and there are 0.6 purchases for each. */
    static WeekData of(Bench bench, long customers, Shape shape) throws IOException {
        WeekData data = new WeekData(Benchmarks.scratch().resolve("week-" + customers + "-" + shape));
        if (Files.exists(data.folder.resolve("purchases/_SUCCESS"))) {
            return data;
        }
        String address = "concat(id % 199, repeat(concat(' ', substr(md5(string(-id)), 1, 12), ' Road'), "
                + shape.addressLines + ")) address";
        data.write(
                "customers",
                shape,
                bench.customers(customers)
                        .selectExpr(
                                "*",
                                "concat('c', id, '@example.com') email",
                                address,
                                "concat('H', id div 3) household",
                                "concat('region ', pmod(hash(id), 40)) region"));
        data.write("crm", shape, bench.spark().range(customers).selectExpr("id", address));
        data.write("opted_out", shape, bench.spark().range(0, customers, 10).toDF());
        data.write(
                "purchases",
                shape,
                bench.spark()
                        .range(customers * 6 / 10)
                        .selectExpr(
                                "bigint(" + customers + " * pow(pmod(xxhash64(id), 1000000007) / 1000000007d, "
                                        + shape.skew + ")) id",
                                "date_add(date '" + SEND_DATE + "', int(1 + id % 40)) date",
                                "pmod(hash(id), 10000) / 100 amount"));
        return data;
    }

    private void write(String name, Shape shape, Dataset<Row> rows) {
        rows.withColumn("id", functions.expr(shape.key))
                .write()
                .mode("overwrite")
                .parquet(path(name));
    }

    String path(String name) {
        return folder.resolve(name).toString();
    }
}
