package dev.shortlist.cli;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "serve",
        description = "Serve the workspace over REST and as a web console, with Spark kept warm.",
        footer = {"  shortlist serve", "  shortlist serve --port 9000 --master spark://spark.internal:7077"})
final class ServeCommand extends Subcommand {
    private record Serving(String url, @Nullable String token) {}

    @Mixin
    private ServeOptions server;

    @Override
    public Integer call() {
        server.serve(main(), url -> {
            Optional<String> token = main().services().tokens().addFirst(CALLER);

            main().printAlways(
                            new Serving(url, token.orElse(null)),
                            () -> token.map(secret ->
                                                    "The workspace had no token. This admin token is shown only once:\n"
                                                            + secret + "\n")
                                            .orElse("")
                                    + "Serving " + url + ", with REST described at " + url + "/docs");
        });
        return 0;
    }
}
