package dev.shortlist.cli;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.shortlist.ShortlistException;
import dev.shortlist.rest.Server;
import dev.shortlist.service.Services;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import picocli.CommandLine.Option;

/** Where the server listens. */
final class ServeOptions {
    @Option(
            names = "--host",
            paramLabel = "ADDRESS",
            order = 50,
            description = "Default: 127.0.0.1, which only this machine reaches.")
    private String host = "127.0.0.1";

    @Option(names = "--port", paramLabel = "PORT", order = 51, description = "Default: 8080. With 0, any that is free.")
    private int port = 8080;

    /**
     * Serves the workspace until the process is stopped.
     *
     * @param started told the server's URL
     */
    void serve(Main main, Consumer<String> started) {
        if (ServeOptions.class.getResource("/io/javalin/Javalin.class") == null) {
            throw ShortlistException.invalid(
                    "The job jar holds no server. Start it with shortlist serve, on the same workspace.");
        }
        main.warmUp();
        Services services = main.services();
        // A master that cannot be reached should stop the start, not the first run.
        services.engine().spark().start();
        Server server = Server.start(services, host, port);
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
