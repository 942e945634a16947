package dev.shortlist.benchmarks;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/**
 * The week's jobs as bare SQL in DuckDB, with two threads. It scores no model, checks nothing and stores no decisions.
 * Each job returns a count that Shortlist's must equal. So that it can, all but the run read Shortlist's ranked files.
 */
final class DuckWeek implements AutoCloseable {
    private final Handle duck;
    private final Path directory;

    DuckWeek(WeekData data, Path directory) {
        this.directory = directory;
        duck = Jdbi.open("jdbc:duckdb:");
        duck.execute(
                "set threads = 2; set memory_limit = '4GB'; set temp_directory = '" + directory.resolve("duck") + "'");
        Stream.of("customers", "crm", "opted_out", "purchases")
                .forEach(name -> view(name, Stream.of(data.path(name) + "/*.parquet")));
    }

    void view(String name, Stream<String> files) {
        duck.execute("create or replace view " + name + " as from read_parquet("
                + files.collect(joining("', '", "['", "']")) + ")");
    }

    long run() {
        return copy(
                "select id, Income / 1e5 + Age / 50 + Hours / 80 score, email, address, household, region from customers order by score desc",
                "parquet");
    }

    /** Writes the selected customers, controls included. */
    long release() {
        return copy("""
            with best as (select min(rank) rank from ranked anti join opted_out on _key = id group by household),
            cut as (select rank from best order by rank limit (select ceil(0.3 * count(*)) from best))
            select * from ranked semi join cut using (rank) order by rank""", "csv");
    }

    long download() {
        return copy("""
            select _key, address from selected anti join opted_out on _key = opted_out.id join crm on _key = crm.id
            where outcome = 'selected' order by rank""", "csv");
    }

    /** Returns the responders. */
    long evaluate() {
        return sum("""
            select count(id), count(*), sum(amount) from ranked
            left join (select id, sum(amount) amount from purchases group by id) on _key = id
            group by (rank - 1) * 10 // (select count(*) from ranked)""");
    }

    /** Returns the responders of both arms. */
    long report() {
        return sum("""
            select count(id), count(*), sum(amount) from selected
            left join (select id, sum(amount) amount from purchases where date - date '%s' between 1 and 30 group by id) on _key = id
            group by cell""".formatted(WeekData.SEND_DATE));
    }

    /** Runs a query, and returns the text of its first cell. */
    String first(String query) {
        return duck.select(query).mapTo(String.class).list().get(0);
    }

    void execute(String sql) {
        duck.execute(sql);
    }

    long copy(String query, String format) {
        return duck.execute("copy (" + query + ") to '" + directory.resolve("duck." + format) + "'");
    }

    private long sum(String query) {
        return duck.select(query).mapTo(Long.class).reduce(0L, Long::sum);
    }

    @Override
    public void close() {
        duck.close();
    }
}
