package dev.shortlist.request;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.Names;
import dev.shortlist.access.Caller;
import dev.shortlist.campaign.definition.Amounts;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.definition.KnownNames;
import dev.shortlist.campaign.definition.SendDates;
import dev.shortlist.campaign.ledger.Confirmation;
import dev.shortlist.campaign.measure.EvaluationRequest;
import dev.shortlist.campaign.measure.HoldoutReporter;
import dev.shortlist.campaign.measure.Reporter;
import dev.shortlist.campaign.measure.TrainingRequest;
import dev.shortlist.campaign.release.ContactExporter;
import dev.shortlist.campaign.release.Releaser;
import dev.shortlist.export.ListFormat;
import dev.shortlist.json.Fields;
import dev.shortlist.json.Json;
import dev.shortlist.registry.Formula;
import dev.shortlist.registry.RankOverrides;
import dev.shortlist.run.RunRequest;
import dev.shortlist.run.rank.Portion;
import dev.shortlist.run.store.RunSpec;
import dev.shortlist.segment.Filter;
import dev.shortlist.service.ApprovalService;
import dev.shortlist.service.ErasureService;
import dev.shortlist.service.ModelService;
import dev.shortlist.service.PreviewRequest;
import dev.shortlist.service.ReleaseRequest;
import dev.shortlist.service.Services;
import dev.shortlist.service.TableExportService;
import dev.shortlist.service.Work;
import dev.shortlist.source.AsOf;
import dev.shortlist.source.SourceDefinition;
import dev.shortlist.source.jdbc.TableDestination;
import java.io.InputStream;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Parses users' JSON requests into typed records, and reports all the errors in a document at once. */
public record Requests(Services services) {
    private static final int MAX_REASON = 1000;

    /** Parses a run request, and returns one request for each model. The {@code model} key may be a name or a list of names. */
    public List<RunRequest> runs(JsonNode document) {
        return Fields.read(document, "The run", fields -> {
            String segment = fields.required("segment");
            List<String> models = requireNonNullElse(fields.texts("model"), List.of());
            if (models.isEmpty()) {
                fields.problem("model", "model is required.");
            }
            fields.attempt(() ->
                    segment.isEmpty() ? segment : services.engine().segments().get(segment));
            models.forEach(
                    model -> fields.attempt(() -> services.engine().models().resolve(model)));
            RankOverrides ranking = RankOverrides.read(fields);
            RunSpec.Options options = RunSpec.Options.read(fields);
            LocalDate asOf = fields.parsed("as_of", AsOf::parse);
            return models.stream()
                    .map(model -> new RunRequest(
                            segment, null, null, List.of(), Map.of(), model, null, ranking, options, asOf))
                    .toList();
        });
    }

    /** Parses a resume request into a function that applies its {@code max_rejects} and {@code allow_shrink} to the run's options. */
    public UnaryOperator<RunSpec.Options> resume(JsonNode document) {
        return Fields.read(document, "The request", fields -> {
            Portion rejects = fields.parsed("max_rejects", Portion::parse);
            boolean shrink = fields.isSet("allow_shrink");
            return before -> before.loosened(rejects, shrink);
        });
    }

    /** Parses a formula model. If the formula is missing or invalid, records the problem in {@code fields} and returns null. */
    static ModelService.@Nullable FormulaRequest formula(Fields fields) {
        fields.required("formula");
        Formula formula = fields.parsed("formula", Formula::parse);
        Boolean ascending = fields.flag("ascending");
        return formula == null ? null : new ModelService.FormulaRequest(formula, ascending);
    }

    public ModelService.FormulaRequest formula(String name, JsonNode document) {
        return requireNonNull(Fields.read(document, "Model " + Names.shorten(name), Requests::formula));
    }

    /** Defers parsing a model's ranking settings, so that the service checks the caller's permission first. */
    public static Supplier<RankOverrides> ranking(JsonNode document) {
        return () -> Fields.read(document, "The model", RankOverrides::read);
    }

    public static ModelService.AliasRequest alias(JsonNode document) {
        return Fields.read(
                document,
                "The alias",
                fields -> new ModelService.AliasRequest(fields.required("version"), confirmation(fields)));
    }

    public Work.Count count(String source, JsonNode document) {
        return Fields.read(
                document, "The count", fields -> new Work.Count(source, fields.checked("where", Filter::parse)));
    }

    public PreviewRequest preview(String campaign, JsonNode document) {
        Function<Fields, Campaign> draft =
                rules -> DefinitionReader.campaigns(services).reader().apply(campaign, rules);
        return Fields.read(
                document,
                "The preview",
                fields -> new PreviewRequest(
                        sendDate(fields),
                        fields.parsed("expected_rate", Amounts::percentage),
                        fields.object("definition", draft),
                        fields.isSet("depths") ? Releaser.Depths.WITH : Releaser.Depths.WITHOUT));
    }

    public ReleaseRequest release(String campaign, JsonNode document) {
        return Fields.read(document, "The release", fields -> {
            Releaser.Order order = new Releaser.Order(
                    campaign,
                    sendDate(fields),
                    fields.isSet("revise"),
                    confirmation(fields),
                    allowed(fields),
                    fields.text("preview"));
            Portion rejects = fields.parsed("max_rejects", Portion::parse);
            boolean shrink = fields.isSet("allow_shrink");
            boolean score = fields.isSet("score")
                    || (order.preview() == null && services.campaigns().isUnscored(campaign));
            if (score && order.preview() != null) {
                fields.problem("preview", "a preview is tied to an existing run. Leave out preview or score.");
            } else if (!score && (rejects != null || shrink)) {
                fields.problem("score", "max_rejects and allow_shrink apply only when score is true.");
            }
            return new ReleaseRequest(
                    order,
                    score ? RunSpec.Options.DEFAULT.loosened(rejects, shrink) : null,
                    services.engine().catalog().now());
        });
    }

    public static ApprovalService.Request approval(JsonNode document) {
        return Fields.read(
                document,
                "The approval",
                fields -> new ApprovalService.Request(fields.text("checksum"), confirmation(fields)));
    }

    /** Parses a request to retry a schedule, and returns the send date to retry. */
    public static LocalDate retry(JsonNode document) {
        return requireNonNull(Fields.read(document, "The retry", fields -> {
            fields.required("date");
            return fields.parsed("date", SendDates::parse);
        }));
    }

    /** Parses a request to reject a release, and returns the reason, which must have 1 to 1,000 characters. */
    public static String rejection(JsonNode document) {
        return Fields.read(document, "The rejection", fields -> {
            String reason = requireNonNullElse(fields.text("reason"), "").strip();
            if (reason.isEmpty() || reason.length() > MAX_REASON) {
                fields.problem("reason", "give a reason, of up to " + MAX_REASON + " characters.");
            }
            return reason;
        });
    }

    public static ListFormat format(Fields fields) {
        return requireNonNullElse(fields.parsed("format", ListFormat::parse), ListFormat.CSV);
    }

    public HoldoutReporter.Request holdoutReport(JsonNode document) {
        KnownNames known = services.campaigns().knownNames();
        return Fields.read(document, "The report", fields -> HoldoutReporter.Request.read(fields, known));
    }

    public static ErasureService.Request erasure(JsonNode document) {
        return Fields.read(
                document,
                "The erasure",
                fields -> new ErasureService.Request(
                        requireNonNullElse(fields.texts("keys"), List.of()),
                        fields.text("entity"),
                        fields.isSet("confirm")));
    }

    /** Reads the keys to erase from an uploaded file, with the entity and the file's settings in the query. */
    public ErasureService.Request erasure(ObjectNode query, Supplier<InputStream> file) {
        String entity = query.path("entity").textValue();
        boolean confirmed = takeConfirm(query);
        List<String> keys = services.erasures().keysIn(keyFile(query), file.get(), entity);
        return new ErasureService.Request(keys, entity, confirmed);
    }

    /** Returns the top portion of a run to profile, which defaults to 10%. */
    public static Portion top(Fields fields) {
        return requireNonNullElse(fields.parsed("top", Portion::parsePositive), Portion.parse("10%"));
    }

    /** Returns a function from a key file's stored name to a definition that reads the file with these settings. */
    public static Function<String, SourceDefinition> keyFile(JsonNode settings) {
        return file -> Fields.read(settings, "The query", fields -> SourceDefinition.readUpload(fields, file));
    }

    /** Removes {@code confirm} from a query or form, so that only the settings remain, and returns whether it was set. */
    public static boolean takeConfirm(ObjectNode query) {
        return Fields.read(
                Json.object().set("confirm", query.remove("confirm")), "The query", fields -> fields.isSet("confirm"));
    }

    /** Returns the {@code allow} list: the names of the rules, sources or runs to use even though they fail a safety check. */
    public static List<String> allowed(Fields fields) {
        return requireNonNullElse(fields.texts("allow"), List.of());
    }

    /** Stores an uploaded file of bounces, and returns the job that loads it with the settings in the query. */
    public Work bounces(Caller caller, String release, ObjectNode query, Supplier<InputStream> file) {
        Confirmation confirmation = Confirmation.of(takeConfirm(query));
        return new Work.Undelivered(
                release, services.bounces().upload(caller, release, keyFile(query), file), confirmation);
    }

    public static Work scoresExport(Caller caller, String run, JsonNode document) {
        caller.may().writeTables().require();
        return Fields.read(
                document,
                "The export",
                fields -> new Work.WriteScores(run, fields.parsed("top", Portion::parsePositive), table(fields)));
    }

    public static Work releaseExport(Caller caller, String release, JsonNode document) {
        caller.may().writeTables().require();
        return Fields.read(
                document, "The export", fields -> new Work.WriteRelease(release, allowed(fields), table(fields)));
    }

    public static Work contactsExport(Caller caller, JsonNode document) {
        caller.may().writeTables().require();
        return Fields.read(
                document,
                "The export",
                fields -> new Work.WriteContacts(ContactExporter.Period.read(fields), table(fields)));
    }

    public static ContactExporter.Period contactPeriod(JsonNode document) {
        return Fields.read(document, "The contact history", ContactExporter.Period::read);
    }

    private static TableExportService.Target table(Fields fields) {
        return new TableExportService.Target(
                fields.required("out_table"), TableDestination.Foreign.of(fields.isSet("replace_table")));
    }

    public Confirmation cancellation(JsonNode document) {
        return Fields.read(document, "The request, which cancels the whole release,", Requests::confirmation);
    }

    private static Confirmation confirmation(Fields fields) {
        return Confirmation.of(fields.isSet("confirm"));
    }

    public EvaluationRequest evaluation(JsonNode document) {
        List<String> sources = services.sources().names();
        return Fields.read(document, "The evaluation", fields -> EvaluationRequest.read(fields, sources));
    }

    public TrainingRequest trainingSet(String segment, JsonNode document) {
        List<String> sources = services.sources().names();
        return Fields.read(document, "The training set", fields -> TrainingRequest.read(segment, fields, sources));
    }

    /** Removes {@code format} from a query or form, so that only the request remains, and returns the format. */
    public static ListFormat takeFormat(ObjectNode query) {
        return Fields.read(Json.object().set("format", query.remove("format")), "The query", Requests::format);
    }

    public Reporter.Request report(JsonNode document) {
        List<String> sources = services.sources().names();
        return Fields.read(document, "The report", fields -> Reporter.Request.read(fields, sources));
    }

    /** Returns a function from an upload's stored name to a source definition that reads the file with these settings. */
    public Function<String, SourceDefinition> upload(String name, JsonNode settings) {
        return file -> Fields.read(
                settings, services.sources().title(name), fields -> SourceDefinition.readUpload(fields, file));
    }

    private LocalDate sendDate(Fields fields) {
        return requireNonNullElse(
                fields.parsed("date", SendDates::parse),
                services.engine().catalog().today());
    }
}
