package dev.shortlist.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.shortlist.json.Json;
import dev.shortlist.signin.SignInSettings;
import dev.shortlist.source.jdbc.TestDatabase;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeadlineTest extends ServedTest {
    /** Each query takes hours: before it tells its columns, or before its first row. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        sqlite   | with recursive n (id) as (select 1 union all select id + 1 from n) select id from n where id < 0
        postgres | select 1 id from pg_sleep(20000)
        mariadb  | select sleep(20000) id
        spark    | select max(xxhash64(id)) id from range(1000000000000000)
        """)
    void workPastItsDeadlineFreesItsWorkerAndSparksCores(String kind, String query) {
        server.close();
        server = Server.start(services, Listener.onLoopback(), SignInSettings.DEFAULT, Duration.ofSeconds(4));
        admin = new Client(server.port(), admin.token());
        TestDatabase database = kind.equals("spark") ? null : TestDatabase.create(kind, directory);
        String keys = "query: '" + query + "'";
        admin.send(
                        "PUT",
                        "/api/sources/slow",
                        Json.parseYaml(
                                        (database == null ? "{" + keys + "}" : database.source(keys)).getBytes(UTF_8),
                                        "")
                                .toString())
                .json(201);
        admin.send("PUT", "/api/sources/x?key=id", CUSTOMERS, "Content-Type", "text/csv")
                .json(201);

        // There are two workers for counts, and two cores.
        List<CompletableFuture<Client.Reply>> slow = Stream.generate(() -> CompletableFuture.supplyAsync(
                        () -> admin.send("POST", "/api/sources/slow/count", "{}"), work -> new Thread(work).start()))
                .limit(2)
                .toList();
        slow.forEach(reply -> assertThat(reply.join().body()).contains("deadline of 4 seconds"));
        assertThat(admin.send("POST", "/api/sources/x/count", "{}")
                        .json(200)
                        .path("matched")
                        .asInt())
                .isEqualTo(202);
    }
}
