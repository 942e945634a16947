package dev.shortlist.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Preconditions;
import dev.shortlist.access.Role;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.json.Json;
import dev.shortlist.rest.Server;
import dev.shortlist.run.store.Run;
import java.io.IOException;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/** A marketing team's week: each job over REST on a warm server, and from a cold command line, beside {@link DuckWeek}. */
record Week(Bench bench, Rest rest, DuckWeek duck) {
    static final int ROUNDS = Integer.getInteger("shortlist.rounds", 3);
    static final String RULES =
            "top: 30%, control: 10%, one_per: household, exclude: [{segment: opted_out, consent: true}]";
    static final String RELEASE = "{'date': '" + WeekData.SEND_DATE + "', 'revise': true, 'confirm': true}";

    /** @param arguments the number of customers, and optionally the name of a {@link WeekData.Shape}; the default is UUID */
    static void run(List<String> arguments, Consumer<Week> jobs) throws IOException {
        long customers = Long.parseLong(arguments.get(0));
        WeekData.Shape shape =
                WeekData.Shape.valueOf(arguments.size() > 1 ? arguments.get(1).toUpperCase(Locale.ROOT) : "UUID");
        try (Bench bench = Bench.open();
                Server server = Server.start(bench.services())) {
            WeekData data = WeekData.of(bench, customers, shape);
            bench.define(
                    "customers",
                    Json.object().put("location", data.path("customers")),
                    "email",
                    "address",
                    "household",
                    "region");
            Stream.of("crm", "opted_out", "purchases")
                    .forEach(name -> bench.define(name, Json.object().put("location", data.path(name))));
            String token = bench.services().tokens().add(Bench.CALLER, "benchmark", Role.ADMIN);
            try (DuckWeek duck = new DuckWeek(data, bench.directory())) {
                Bench.row(
                        "| %,d customers, %s | REST, warm | DuckDB | Times DuckDB | Command line, cold |%n|---|--:|--:|--:|--:|",
                        customers, shape);
                jobs.accept(new Week(bench, new Rest(HttpClient.newHttpClient(), server.port(), token), duck));
            }
        }
    }

    void timeEveryJob() {
        Path list = bench.directory().resolve("list.csv");
        compare(
                "Run with four kept columns",
                () -> rest.post("/api/runs", "{'segment': 'customers', 'model': 'audit', 'full': true}")
                        .at("/rows/scored")
                        .asLong(),
                duck::run,
                "score --segment customers --model audit --full");
        Run run = bench.engine().runs().list(1, 0).get(0);
        showToDuck(run);

        Selecting.define(bench, RULES);
        compare(
                "Release and download",
                () -> {
                    JsonNode release = rest.post("/api/campaigns/offer/releases", RELEASE);
                    return rest.download(release.path("release").asLong(), list)
                            + release.path("control").asLong();
                },
                duck::release,
                "release offer --revise --confirm --date " + WeekData.SEND_DATE + " --out " + list);

        Selecting.define(bench, RULES + ", layout: {columns: {CUSTOMER: id, ADDRESS: crm.address}}");
        long release = rest.post("/api/campaigns/offer/releases", RELEASE)
                .path("release")
                .asLong();
        showToDuck(release);
        compare(
                "Download with a looked-up column",
                () -> rest.download(release, list),
                duck::download,
                "export " + release + " --out " + list);

        compare(
                "Evaluate a run",
                () -> rest.post(
                                "/api/runs/" + run.id() + "/evaluations",
                                "{'outcomes': 'purchases', 'response': 'amount >= 0', 'value': 'amount'}")
                        .path("responders")
                        .asLong(),
                duck::evaluate,
                "evaluate " + run.id() + " --outcomes purchases --response amount>=0 --value amount");
        compare(
                "Report on a release",
                () -> {
                    JsonNode report = rest.post("/api/releases/" + release + "/reports", "{'outcomes': 'purchases'}");
                    return report.at("/treated/responders").asLong()
                            + report.at("/control/responders").asLong();
                },
                duck::report,
                "report " + release + " --outcomes purchases");
    }

    /** Prints the seconds of a job. Both ways of doing it return a count, and the benchmark stops if they differ. */
    private void compare(String job, LongSupplier ours, LongSupplier peer, String command) {
        long[] counts = new long[2];
        double[] seconds =
                Bench.inTurns(ROUNDS, List.of(() -> counts[0] = ours.getAsLong(), () -> counts[1] = peer.getAsLong()));
        Preconditions.checkState(
                counts[0] == counts[1], "%s: Shortlist counts %s, and DuckDB %s", job, counts[0], counts[1]);
        Runnable cold = () -> command(command);
        // The launcher prepares itself at its first score, which is not timed.
        double coldSeconds = command.startsWith("score") ? Bench.seconds(1, cold)[0] : Bench.seconds(cold);
        Bench.row(
                "| %s | %.2f | %.2f | %.1f | %.1f |",
                job, seconds[0], seconds[1], seconds[0] / seconds[1], coldSeconds);
    }

    void showToDuck(Run run) {
        duck.view("ranked", run.ranked().scores().parts().stream().map(part -> inWorkspace(part.file())));
    }

    void showToDuck(long release) {
        duck.view(
                "selected",
                new Releases(bench.engine().workspace())
                        .get(release).frozen().selected().files().stream().map(file -> inWorkspace(file.file())));
    }

    /** Runs a command on the workspace, in a new process. */
    void command(String words) {
        Bench.finish(
                Stream.concat(
                                Stream.of(("./shortlist " + words).split(" ", -1)),
                                Stream.of("--workspace", inWorkspace("")))
                        .toList(),
                bench.directory().resolve("log"));
    }

    private String inWorkspace(String file) {
        return bench.directory().resolve("workspace").resolve(file).toString();
    }
}
