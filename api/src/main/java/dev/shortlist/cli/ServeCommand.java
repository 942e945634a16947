package dev.shortlist.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.shortlist.ShortlistException;
import dev.shortlist.json.Json;
import dev.shortlist.rest.Server;
import dev.shortlist.service.Services;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "serve",
        sortOptions = false,
        description = "Serve the workspace over REST, with Spark kept warm.",
        footerHeading = "%nExamples:%n",
        footer = {"  shortlist serve", "  shortlist serve --port 9000 --master spark://spark.internal:7077"})
final class ServeCommand extends Subcommand {
    @Option(
            names = "--host",
            paramLabel = "ADDRESS",
            description = "Default: 127.0.0.1, which only this machine reaches.")
    private String host = "127.0.0.1";

    @Option(names = "--port", paramLabel = "PORT", description = "Default: 8080. With 0, any that is free.")
    private int port = 8080;

    @Override
    public Integer call() {
        if (ServeCommand.class.getResource("/io/javalin/Javalin.class") == null) {
            throw ShortlistException.invalid(
                    "The job jar holds no server. Start it with shortlist serve, on the same workspace.");
        }
        main().warmUp();
        Services services = main().services();
        // A master that cannot be reached should stop the start, not the first run.
        engine().spark().start();
        Server server = Server.start(services, host, port);
        CountDownLatch stopped = new CountDownLatch(1);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            try {
                server.close();
            } finally {
                stopped.countDown();
            }
        }));
        String url = "http://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + server.port();
        Optional<String> token = services.tokens().tokens().addFirst();
        ObjectNode json = Json.object().put("url", url);
        token.ifPresent(secret -> json.put("token", secret));
        main().print(
                        json,
                        () -> token.map(secret -> "The workspace had no token. This admin token is shown only once:\n"
                                                + secret + "\n")
                                        .orElse("")
                                + "Serving " + url + ", described at " + url + "/docs");
        Uninterruptibles.awaitUninterruptibly(stopped);
        return 0;
    }
}
