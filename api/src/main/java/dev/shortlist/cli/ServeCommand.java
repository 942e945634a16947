package dev.shortlist.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.json.Json;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "serve",
        description = "Serve the workspace over REST and as a web console, with Spark kept warm.",
        footer = {"  shortlist serve", "  shortlist serve --port 9000 --master spark://spark.internal:7077"})
final class ServeCommand extends Subcommand {
    @Mixin
    private ServeOptions server;

    @Override
    public Integer call() {
        server.serve(main(), url -> {
            Optional<String> token = main().services().tokens().addFirst(CALLER);
            ObjectNode json = Json.object().put("url", url);
            token.ifPresent(secret -> json.put("token", secret));
            main().print(
                            json,
                            () -> token.map(secret ->
                                                    "The workspace had no token. This admin token is shown only once:\n"
                                                            + secret + "\n")
                                            .orElse("")
                                    + "Serving " + url + ", with REST described at " + url + "/docs");
        });
        return 0;
    }
}
