package dev.shortlist.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.shortlist.engine.EngineTest;
import dev.shortlist.model.Pmml;
import dev.shortlist.registry.RankOverrides;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.RunSpec;
import dev.shortlist.source.jdbc.TestDatabase;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AsOfTest extends EngineTest {
    private RunSpec asOf(String day) {
        return engine.resolve(new RunRequest(
                "s",
                null,
                null,
                List.of(),
                Map.of(),
                "m",
                null,
                RankOverrides.NONE,
                RunSpec.Options.DEFAULT,
                LocalDate.parse(day)));
    }

    private List<String> scored(String day) {
        Run run = engine.runner().run(asOf(day), progress -> {});
        assertThat(run.spec().trial()).isTrue();
        return rows(run).stream().map(row -> row.get(0) + "=" + row.get(1)).toList();
    }

    @Test
    void filtersAndQueriesSeeThatDayAndNoLaterRow() {
        write("sales.csv", "id,day,amount\n1,2020-01-01,5\n1,2020-03-01,7\n2,2020-01-20,6\n3,2020-02-15,9\n");
        source("sales", "{location: sales.csv, types: {day: date, amount: double}}");
        source(
                "past",
                "{query: \"with known as (select * from sales where day < CURRENT_DATE() and 'current_date' = concat('current', '_date')) select * from known\"}");
        define(
                "{query: 'select id, sum(amount) x, max(day) last from past group by id', key: id}",
                "where: 'last >= date_sub(current_date, 60)'",
                Pmml.sumOf("x"));
        assertThat(scored("2020-03-02")).containsExactly("1=12.0", "3=9.0", "2=6.0");
        assertThat(scored("2020-02-01")).containsExactly("2=6.0", "1=5.0");
        assertThat(scored("2020-04-20")).containsExactly("1=12.0");
    }

    @Test
    void aDayThatNothingUsesIsPointedOut() {
        write("data.csv", "id,x\n1,1\n");
        source("data", "{location: data.csv}");
        define("{query: 'select * from data', key: id}", "", Pmml.sumOf("x"));
        assertThat(engine.runner()
                        .run(asOf("2020-01-01"), progress -> {})
                        .published()
                        .warnings())
                .singleElement()
                .asString()
                .contains("today's rows");
        source(
                "s",
                "key: id\nquery: select id, year(current_date) x from data where 'it\\'s' < concat('z', current_date, 'z') and year(current_date) = 2020");
        assertThat(scored("2020-01-01")).containsExactly("1=2020.0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "postgres", "mariadb"})
    void soDoesTheQueryOfADatabase(String kind) {
        TestDatabase database = TestDatabase.create(kind, directory);
        database.execute(
                "create table t (id integer, x integer, seen date)",
                "insert into t values (1, 1, '2020-01-01'), (2, 2, '2020-03-01')");
        define(database.source("query: 'select id, x from t where seen < current_date', key: id"), "", Pmml.sumOf("x"));
        assertThat(scored("2020-02-01")).containsExactly("1=1.0");
        source("s", database.source("query: 'select id, x from t where seen < current_timestamp', key: id"));
        assertThatThrownBy(() -> asOf("2020-02-01")).hasMessageContaining("reads the clock with current_timestamp");
    }
}
