package dev.shortlist.source.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.shortlist.engine.EngineTest;
import dev.shortlist.model.Corpus;
import dev.shortlist.run.rank.Portion;
import dev.shortlist.run.store.Run;
import dev.shortlist.source.jdbc.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class QueryTest extends EngineTest {
    @Test
    void aQueryJoinsFilesDatabasesAndOtherQueries() {
        TestDatabase database = TestDatabase.create("sqlite", directory);
        database.execute(
                "create table people (id integer, factor real)", "insert into people values (1, 2), (2, 10), (3, 1)");
        write("purchases.csv", "Person;Amount\n1;1.5\n1;2\n2;NA\n2;1\n3;9\n");
        source("all-purchases", "{location: purchases.csv}");
        source("people", database.source("table: people, key: id"));
        source("spend", "{query: 'select person, sum(amount) total from `all-purchases` group by 1'}");
        Run run = scoreByX(
                "{query: 'with big as (select * from Spend) select id, total * factor x from big join people on id = person where id in (select id from people where factor > 1)', key: id}",
                "",
                "");
        assertThat(rows(run)).containsExactly(List.of(2L, 10.0, 1L), List.of(1L, 7.0, 2L));
        assertThatThrownBy(() -> engine.sources().definitions().remove("people"))
                .hasMessageContaining("in use by source s");
    }

    @Test
    void aTableOfSparksCatalogIsASource() {
        SPARK.session()
                .sql("select id, id x from range(3)")
                .write()
                .option("path", directory.resolve("table").toString())
                .saveAsTable("in_catalog");
        assertThat(keys(scoreByX("{table: default.In_Catalog, key: id}", "", "")))
                .containsExactly("2", "1", "0");
        SPARK.session().sql("drop table in_catalog");
    }

    @Test
    void commandsCirclesFilesAndBrokenRowsAreRefused() {
        assertThatThrownBy(() -> source("s", "{query: drop table customers}")).hasMessageContaining("not one query");
        source("other", "{query: select * from s}");
        assertThatThrownBy(() -> source("s", "{query: select * from other}")).hasMessageContaining("reads itself");
        assertThatThrownBy(() -> scoreByX(
                        "{query: 'select * from csv.`" + write("a.csv", "id,x\n1,1\n2,2\n3\n") + "`', key: id}",
                        "",
                        ""))
                .hasMessageContaining("Spark cannot read source s");
        source("a", "{location: a.csv}");
        assertThat(scoreByX("{query: select * from a, key: id}", "", "")
                        .failure()
                        .message())
                .contains("line 4", "too few cells");
    }

    @Test
    void theBakeryShareOfTheCompleteJourneyComesOut() throws IOException {
        source("lines", "{location: '" + Corpus.shared("data/complete-journey/transactions_sample.csv") + "'}");
        source("products", "{location: '" + Corpus.shared("data/complete-journey/products.csv") + "'}");
        source("households", "{location: '" + Corpus.shared("data/complete-journey/demographics.csv") + "'}");
        define(
                """
                key: household_id
                query: >
                  select household_id, age, sum(sales_value) total_spend,
                    sum(if(department = 'PASTRY' or product_category in ('BAKED BREAD/BUNS/ROLLS', 'BAKED SWEET GOODS'), double(sales_value), 0)) bakery_spend
                  from lines join households using (household_id) left join products using (product_id) group by 1, 2
                """,
                "where: \"age in ('25-34', '35-44')\"",
                Files.readAllBytes(Path.of(System.getProperty("shortlist.root"), "examples/bakery.pmml")));
        List<String> list = rows(run("")).stream()
                .map(row -> String.format(Locale.ROOT, "%s %.6f", row.get(0), (Double) row.get(1)))
                .toList();
        assertThat(Portion.parse("30%").of(list.size())).isEqualTo(101);
        assertThat(List.of(list.size(), list.get(0), list.get(100), list.get(101)))
                .containsExactly(336, "1021 0.366038", "371 0.045045", "400 0.044782");
    }
}
