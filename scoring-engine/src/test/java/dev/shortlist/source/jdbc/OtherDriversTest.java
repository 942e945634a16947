package dev.shortlist.source.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shortlist.engine.EngineTest;
import dev.shortlist.run.store.Run;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Drivers that users add themselves. */
class OtherDriversTest extends EngineTest {
    @Test
    void throughMySqlsDriverATinyIntKeepsItsNumber() {
        TestDatabase database = TestDatabase.create("mariadb", directory);
        database.execute("create table t (id integer, x tinyint(1))", "insert into t values (1, 5), (2, 1)");
        Run run = scoreByX(database.source("table: t, key: id").replace("jdbc:mariadb", "jdbc:mysql"), "", "");
        assertThat(rows(run)).extracting(row -> row.get(1)).containsExactly(5.0, 1.0);
    }

    @Test
    @Tag("slow")
    void whereEmptyTextIsNullAChangeToATextKeyIsStillFound() {
        String url = "jdbc:h2:" + directory.resolve("oracle") + ";MODE=Oracle";
        try (Handle database = Jdbi.open(url)) {
            database.execute("create table t (id varchar2(9), x integer, upd timestamp)");
            database.execute(
                    "insert into t values ('a', 1, timestamp '2020-01-01 00:00:00'), ('b', 2, timestamp '2024-01-01 00:00:00')");
            scoreByX("{location: '" + url + "', table: t, key: id, changes: {updated: upd}}", "", "");
            database.execute("update t set x = 3, upd = timestamp '2024-01-02 00:00:00' where id = 'a'");
            Run run = run("");
            assertThat(run.published().lineage().increment()).isNotNull();
            assertThat(keys(run)).containsExactly("a", "b");
        }
    }
}
