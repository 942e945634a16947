package dev.shortlist.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import dev.shortlist.Message;
import dev.shortlist.Remedy;
import dev.shortlist.ShortlistException;
import dev.shortlist.catalog.Workspace;
import dev.shortlist.json.Json;
import dev.shortlist.service.ProblemDocument;
import dev.shortlist.service.Services;
import dev.shortlist.spark.Logs;
import dev.shortlist.spark.Spark;
import dev.shortlist.spark.SparkVersion;
import dev.shortlist.storage.Folder;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The entry point of the command line, and of spark-submit. */
@Command(
        name = "shortlist",
        scope = ScopeType.INHERIT,
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        sortOptions = false,
        description = "Scores customer segments with PMML models on Spark, and selects the best for campaigns.",
        subcommands = {
            DemoCommand.class,
            ScoreCommand.class,
            ResumeCommand.class,
            PreviewCommand.class,
            ReleaseCommand.class,
            ReviewCommand.class,
            ApproveCommand.class,
            RejectCommand.class,
            ExportCommand.class,
            UndeliveredCommand.class,
            ExplainCommand.class,
            WhyCommand.class,
            ProfileCommand.class,
            CustomerCommand.class,
            EraseCommand.class,
            CancelCommand.class,
            AcceptCommand.class,
            DatasetCommand.class,
            EvaluateCommand.class,
            ReportCommand.class,
            ApplyCommand.class,
            ModelCommand.class,
            ListCommand.class,
            ShowCommand.class,
            RemoveCommand.class,
            PruneCommand.class,
            AuditCommand.class,
            TokenCommand.class,
            ServeCommand.class,
            AutoComplete.GenerateCompletion.class
        },
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {
            "0:Success.",
            "1:Any other failure, such as a lost connection. A retry may help.",
            "2:The input is at fault, or a release awaits approval. A retry would not help."
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  shortlist demo",
            "  shortlist score --data customers.csv --key id --model churn.pmml \\",
            "      --top 30%% --out top.csv",
            "  shortlist apply shortlist.yaml",
            "  shortlist score --segment women-30-40 --model bakery@champion",
            "  shortlist score --help"
        })
public final class Main {
    @Option(
            names = "--workspace",
            paramLabel = "DIR",
            scope = ScopeType.INHERIT,
            description = "Where everything is stored. Default: $SHORTLIST_WORKSPACE, else .shortlist.")
    private String workspace = setting("SHORTLIST_WORKSPACE").orElse(".shortlist");

    @Option(
            names = "--catalog",
            paramLabel = "JDBC_URL",
            scope = ScopeType.INHERIT,
            description = "Default: $SHORTLIST_CATALOG, else SQLite in the workspace.")
    private @Nullable String catalog = setting("SHORTLIST_CATALOG").orElse(null);

    @Option(
            names = "--master",
            paramLabel = "URL",
            scope = ScopeType.INHERIT,
            description = "A Spark cluster of the bundled version. Default: this machine.")
    private @Nullable String master;

    @Option(names = "--json", scope = ScopeType.INHERIT, description = "Print one JSON document instead of text.")
    private boolean json;

    @Option(
            names = "--verbose",
            scope = ScopeType.INHERIT,
            description = "Also print the log, Spark's too, on standard error.")
    private boolean verbose;

    @Option(
            names = "--quiet",
            scope = ScopeType.INHERIT,
            description = "Print no progress and no text. Errors, tokens and --json still appear.")
    private boolean quiet;

    private final PrintStream out;
    private final PrintStream err;
    private final Function<@Nullable String, Spark> sparks;
    private @Nullable Services services;
    private @Nullable Spark spark;
    private @Nullable Path log;
    private Message complaint = Message.of("The command failed.");

    /** @param sparks returns the Spark for a master URL; the code that constructs this object must close that Spark */
    Main(PrintStream out, PrintStream err, Function<@Nullable String, Spark> sparks) {
        this.out = out;
        this.err = err;
        this.sparks = sparks;
    }

    /** Reads the version that the build has written. */
    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() throws IOException {
            return Resources.readLines(Resources.getResource(Main.class, "/shortlist-version.txt"), UTF_8)
                    .toArray(String[]::new);
        }
    }

    public static void main(String[] arguments) {
        SparkVersion.complaint().ifPresent(complaint -> {
            System.err.println(complaint);
            System.exit(2);
        });
        Main main = new Main(
                new PrintStream(System.out, true, UTF_8),
                new PrintStream(System.err, true, UTF_8),
                master -> new Spark(master, Map.of()));
        int status = main.run(arguments);
        if (Spark.isDeployedOnCluster() && System.getProperty("spark.master") != null) {
            main.endOnCluster(status);
            return;
        }
        if (main.spark != null) {
            main.spark.close();
        }
        System.exit(status);
    }

    /**
     * Ends a driver that runs on a cluster. YARN reports a failure if the driver calls {@code System.exit} or never
     * starts Spark. Only an exception's message reaches the submitter, and every cluster user can read that message, so
     * customer data is redacted from it.
     */
    private void endOnCluster(int status) {
        try (Spark started = spark != null ? spark : sparks.apply(master)) {
            if (status != 0) {
                throw ShortlistException.failed(complaint.shownWith(Message.Clearance.EVERYONE, Remedy::toString)
                        + "\nThe driver's output has the whole message.");
            }
            started.start();
        }
    }

    /** Returns 0 on success, 2 when the user's input is at fault, and 1 otherwise. */
    int run(String... arguments) {
        CommandLine line = new CommandLine(this)
                .setExpandAtFiles(false)
                .setOut(new PrintWriter(out, true, UTF_8))
                .setErr(new PrintWriter(err, true, UTF_8));

        line.getHelpSectionMap().remove(CommandLine.Model.UsageMessageSpec.SECTION_KEY_COMMAND_LIST_HEADING);
        line.getHelpSectionMap().put(CommandLine.Model.UsageMessageSpec.SECTION_KEY_COMMAND_LIST, new CommandGroups());
        line.setParameterExceptionHandler((mistake, given) -> {
            json = List.of(given).contains("--json");
            String hint = mistake instanceof CommandLine.UnmatchedArgumentException unknown
                            && !unknown.getSuggestions().isEmpty()
                    ? " Did you mean " + unknown.getSuggestions().get(0) + "?"
                    : "";
            return fail(ShortlistException.invalid(String.valueOf(mistake.getMessage())
                            .replaceFirst("^Error: ", "")
                            .replaceFirst(
                                    "^Unmatched argument(s?) (at|from) index \\d+", "Unknown command or argument$1")
                    + "." + hint + " See "
                    + mistake.getCommandLine().getCommandSpec().qualifiedName() + " --help."));
        });
        line.setExecutionExceptionHandler((failure, command, parsed) -> fail(failure));
        try {
            return line.execute(arguments.length == 0 ? new String[] {"--help"} : arguments);
        } catch (OutOfMemoryError | StackOverflowError | LinkageError e) {
            return fail(e);
        } finally {
            if (services != null) {
                services.close();
            }
        }
    }

    private int fail(Throwable cause) {
        ShortlistException failure = Spark.explain(cause);
        boolean badInput =
                failure.code() != ShortlistException.Code.FAILED && failure.code() != ShortlistException.Code.BUSY;
        if (!badInput && log != null) {
            LoggerFactory.getLogger(Main.class).error("The command failed", cause);
        }
        if (json) {
            out.println(Json.tree(ProblemDocument.of(failure, Subcommand.CALLER::read))
                    .toPrettyString());
        }
        return complain(failure.message(), badInput);
    }

    /** Prints a failure, and returns its exit status. */
    int complain(Message message, boolean badInput) {
        complaint = message;
        err.println(message.toString().strip() + (badInput || log == null ? "" : "\nThe log is " + log));
        return badInput ? 2 : 1;
    }

    Workspace.Address address() {
        return new Workspace.Address(workspace, catalog);
    }

    void requireWorkspace() {
        if (!Workspace.exists(address())) {
            throw ShortlistException.invalid("There is no workspace at " + Folder.at(workspace)
                    + ". Name the one that holds your campaigns and their history with --workspace.");
        }
    }

    /** Starts Spark in the background, for a command that will need it. */
    void warmUp() {
        spark().warmUp();
    }

    Services services() {
        if (services == null) {
            services = Services.open(address(), spark());
        }
        return services;
    }

    private Spark spark() {
        if (spark == null) {
            Logs.silenceJavaLogging();
            Folder folder = Workspace.prepare(address());
            // A cluster keeps a driver's output but not its local disk, so no log file is written there.
            if (!Spark.isDeployedOnCluster()) {
                log = Workspace.logFile(folder);
                Logs.sendTo(log, verbose ? Logs.Echo.STANDARD_ERROR : Logs.Echo.NONE);
            }
            spark = sparks.apply(master);
        }
        return spark;
    }

    /** Prints a command's result as JSON with {@code --json}, and otherwise as text unless {@code --quiet} is set. */
    int print(Object document, Supplier<String> text) {
        return quiet && !json ? 0 : printAlways(document, text);
    }

    /** Prints a result even with {@code --quiet}, because it holds a secret that cannot be shown again. */
    int printAlways(Object document, Supplier<String> text) {
        out.println(json ? Json.tree(document).toPrettyString() : text.get().stripTrailing());
        return 0;
    }

    boolean wantsJson() {
        return json;
    }

    /** Returns the stream for progress and notes: standard error, or a stream that discards them with {@code --quiet}. */
    PrintStream err() {
        return quiet ? new PrintStream(OutputStream.nullOutputStream(), false, UTF_8) : err;
    }

    private static Optional<String> setting(String name) {
        return Optional.ofNullable(System.getenv(name)).filter(value -> !value.isBlank());
    }
}
