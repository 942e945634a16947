package dev.shortlist.cli;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.shortlist.ShortlistException;
import dev.shortlist.rest.Server;
import dev.shortlist.service.Services;
import dev.shortlist.text.Ages;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where the server listens. */
final class ServeOptions {
    @Option(
            names = "--host",
            paramLabel = "ADDRESS",
            description = "Default: 127.0.0.1, which only this machine reaches.")
    private String host = "127.0.0.1";

    @Option(names = "--port", paramLabel = "PORT", description = "Default: 8080. With 0, any that is free.")
    private int port = 8080;

    @Option(
            names = "--deadline",
            paramLabel = "TIME",
            description =
                    "How long an interactive job may take, such as 90s or 2h. Default: 5m for a sample, a count or a reason, and 1h for the others.")
    private @Nullable String deadline;

    /**
     * Serves the workspace until the process is stopped.
     *
     * @param started called with the server's URL once the server is listening
     */
    void serve(Main main, Consumer<String> started) {
        if (ServeOptions.class.getResource("/io/javalin/Javalin.class") == null) {
            throw ShortlistException.invalid(
                    "The job jar holds no server. Start it with shortlist serve, on the same workspace.");
        }
        Duration limit = deadline == null ? null : Ages.parse(deadline);
        main.warmUp();
        Services services = main.services();
        // A master that cannot be reached should stop the start, not the first run.
        services.engine().spark().start();
        Server server = Server.start(services, host, port, limit);
        CountDownLatch stopped = new CountDownLatch(1);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            try {
                server.close();
            } finally {
                stopped.countDown();
            }
        }));
        started.accept("http://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + server.port());
        Uninterruptibles.awaitUninterruptibly(stopped);
    }
}
