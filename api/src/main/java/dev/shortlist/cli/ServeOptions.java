package dev.shortlist.cli;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.shortlist.ShortlistException;
import dev.shortlist.rest.Listener;
import dev.shortlist.rest.Server;
import dev.shortlist.rest.TlsFiles;
import dev.shortlist.service.Services;
import dev.shortlist.signin.SignInSettings;
import dev.shortlist.text.Ages;
import java.nio.file.Path;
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
            description = "Default: 127.0.0.1, which only this machine reaches. Any other machine needs TLS.")
    private String host = "127.0.0.1";

    @Option(names = "--port", paramLabel = "PORT", description = "Default: 8080. With 0, any that is free.")
    private int port = 8080;

    @Option(
            names = "--deadline",
            paramLabel = "TIME",
            description =
                    "How long an interactive job may take, such as 90s or 2h. Default: 5m for a sample, a count or a reason, and 1h for the others.")
    private @Nullable String deadline;

    @Option(names = "--tls-cert", paramLabel = "FILE", description = "Serve HTTPS with this PEM certificate chain.")
    private @Nullable Path certificate;

    @Option(names = "--tls-key", paramLabel = "FILE", description = "The certificate's private key, as PEM.")
    private @Nullable Path key;

    @Option(
            names = "--behind-tls-proxy",
            description = "A proxy provides TLS, and only that proxy can reach the server.")
    private boolean behindTlsProxy;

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
        if ((certificate == null) != (key == null)) {
            throw ShortlistException.invalid(
                    "TLS needs a certificate and its key. Pass both --tls-cert and --tls-key.");
        }
        Listener listener = new Listener(
                host, port, certificate == null || key == null ? null : new TlsFiles(certificate, key), behindTlsProxy);
        SignInSettings signIn = SignInSettings.read(System.getenv());
        main.warmUp();
        Services services = main.services();
        // A master that cannot be reached should stop the start, not the first run.
        services.engine().spark().start();
        Server server = Server.start(services, listener, signIn, limit);
        CountDownLatch stopped = new CountDownLatch(1);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            try {
                server.close();
            } finally {
                stopped.countDown();
            }
        }));
        started.accept(listener.url(server.port()));
        Uninterruptibles.awaitUninterruptibly(stopped);
    }
}
