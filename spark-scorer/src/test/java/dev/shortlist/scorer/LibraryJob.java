package dev.shortlist.scorer;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The job that LibraryIT submits. It reaches Shortlist only through the public API of the packaged jar. */
public final class LibraryJob {
    private LibraryJob() {}

    /** Each argument is a folder with the files model, output and rows.parquet. The job writes scored.txt there. */
    public static void main(String[] folders) throws IOException {
        try (SparkSession spark = SparkSession.builder().getOrCreate()) {
            for (String name : folders) {
                Path folder = Path.of(name);
                Scorer scorer = Scorer.load(folder.resolve("model"))
                        .withOutput(Files.readString(folder.resolve("output")))
                        .withScoreColumn("transformed");
                scorer.register(spark, "model");
                Dataset<Row> rows =
                        spark.read().parquet(folder.resolve("rows.parquet").toString());
                List<Row> scored = scorer.transform(rows.selectExpr("*", "model(struct(*)) in_sql"))
                        .select("row_id", "transformed", "in_sql", "reject_reason")
                        .collectAsList();
                Files.write(
                        folder.resolve("scored.txt"),
                        scored.stream().map(row -> row.mkString("\t")).toList());
            }
        }
    }
}
