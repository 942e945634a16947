package dev.shortlist.cli;

import java.io.IOException;
import org.apache.spark.sql.SparkSession;

/** Runs its arguments as Spark SQL, and prints the rows of each. It is submitted to a Spark that has Delta and Iceberg. */
public final class SqlScript {
    private SqlScript() {}

    public static void main(String[] statements) throws IOException {
        try (SparkSession session = SparkSession.builder().getOrCreate()) {
            for (String statement : statements) {
                session.sql(statement).collectAsList().forEach(row -> System.out.println(row.mkString("|")));
            }
        }
    }
}
