package dev.shortlist.request;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.shortlist.Problems;
import dev.shortlist.ShortlistException;
import dev.shortlist.access.Caller;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.definition.Campaigns;
import dev.shortlist.campaign.definition.KnownNames;
import dev.shortlist.campaign.definition.Settings;
import dev.shortlist.catalog.Definitions;
import dev.shortlist.catalog.Ref;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.json.Fields;
import dev.shortlist.json.Json;
import dev.shortlist.registry.ModelFiles;
import dev.shortlist.registry.Models;
import dev.shortlist.registry.RankOverrides;
import dev.shortlist.segment.SegmentDefinition;
import dev.shortlist.service.DefinedKind;
import dev.shortlist.service.ModelService;
import dev.shortlist.service.Precondition;
import dev.shortlist.service.Services;
import dev.shortlist.source.SourceDefinition;
import dev.shortlist.storage.Folder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Applies a YAML file of sources, segments, models, campaigns and settings atomically. If the file has any error, nothing changes. */
public final class DefinitionsFile {
    private static final int MAX_BYTES = 2 << 20;

    /** What happened to one definition. */
    public record Applied(
            String kind,
            String name,
            String change,
            @Nullable Integer version,
            @Nullable String note) {}

    private final Services services;
    private final Caller caller;
    private final ScoringEngine engine;
    private final Path base;
    private final Problems problems = new Problems();
    private final List<Supplier<Applied>> steps = new ArrayList<>();
    private final Map<String, ModelService.FormulaRequest> formulas = new LinkedHashMap<>();

    private DefinitionsFile(Services services, Caller caller, Path base) {
        this.services = services;
        this.caller = caller;
        this.engine = services.engine();
        this.base = base;
    }

    public static List<Applied> apply(Services services, Caller caller, Path file) {
        Folder place = Folder.at(file.toString());
        if (!Files.isRegularFile(file)) {
            throw ShortlistException.invalid("There is no definitions file " + place + ". Check the path.");
        }
        if (place.size("") > MAX_BYTES) {
            throw ShortlistException.tooLarge(
                    "The definitions file is larger than the limit of " + (MAX_BYTES >> 20) + " MiB. Split it.");
        }
        DefinitionsFile definitions = new DefinitionsFile(
                services, caller, requireNonNull(file.toAbsolutePath().getParent()));
        definitions.problems.attempt(
                () -> Fields.read(Json.parseYaml(place.read(""), place.name()), place.name(), definitions::read));
        definitions.problems.throwIfAny();
        return services.engine().catalog().write(handle -> {
            List<Applied> applied = new ArrayList<>();
            definitions.steps.forEach(step -> applied.add(definitions.problems.attempt(step)));
            definitions.problems.throwIfAny();
            return applied;
        });
    }

    private boolean read(Fields file) {
        Map<String, JsonNode> sources = file.nodes("sources");
        Map<String, JsonNode> segments = file.nodes("segments");
        Map<String, JsonNode> models = file.nodes("models");
        Map<String, JsonNode> campaigns = file.nodes("campaigns");
        JsonNode settings = file.node("settings");
        KnownNames stored = services.campaigns().knownNames();
        KnownNames known = new KnownNames(
                        sources.keySet(),
                        segments.keySet(),
                        models.keySet(),
                        campaigns.keySet(),
                        settings == null ? stored.zone() : settings.path("zone").asText("UTC"))
                .with(stored);
        define(sources, services.sources(), fields -> SourceDefinition.read(fields, base));
        define(segments, services.segments(), fields -> SegmentDefinition.read(fields, known.sources()));
        models.forEach((name, node) ->
                problems.attempt(() -> Fields.read(node, "Model " + name, fields -> model(name, fields))));
        formulas.keySet().stream().toList().forEach(this::addFormula);
        define(campaigns, services.campaigns(), fields -> Campaign.read(fields, known, base));
        define(
                settings == null ? Map.of() : Map.of(Campaigns.SETTINGS, settings),
                services.settings(),
                fields -> Settings.read(fields, services.settings().current(), known));
        return true;
    }

    private <T> void define(Map<String, JsonNode> documents, DefinedKind<T> kind, Function<Fields, T> reader) {
        documents.forEach((name, node) -> {
            problems.attempt(() -> new Ref(kind.name(), name).checked());
            T definition = problems.attempt(() -> Fields.read(node, kind.title(name), reader));
            steps.add(() -> {
                DefinedKind.Submitted<T> submitted = new DefinedKind.Submitted<>(requireNonNull(definition), null);
                Definitions.Change change = kind.put(caller, name, () -> submitted, new Precondition.None());
                return new Applied(kind.name(), name, change.toString(), null, null);
            });
        });
    }

    private boolean model(String name, Fields fields) {
        if (fields.node("formula") != null) {
            Optional.ofNullable(Requests.formula(fields)).ifPresent(formula -> formulas.put(name, formula));
            return true;
        }
        String file = fields.required("file");
        RankOverrides settings = RankOverrides.read(fields);
        if (!file.isEmpty()) {
            fields.attempt(() -> {
                byte[] pmml = ModelFiles.read(Folder.absolute(file, base));
                engine.models().check(name, pmml, settings);
                return steps.add(() -> applied(services.models().add(caller, name, () -> pmml, () -> settings)));
            });
        }
        return true;
    }

    /** Adds the step that stores a formula, after the steps for any formulas in this file that it depends on. */
    private void addFormula(String name) {
        ModelService.FormulaRequest request = formulas.remove(name);
        if (request != null) {
            request.formula().names().stream().map(Models::nameIn).forEach(this::addFormula);
            steps.add(() -> {
                try {
                    return applied(services.models().addFormula(caller, name, () -> request));
                } catch (ShortlistException e) {
                    throw e.prefixed("Model " + name + ": formula: ");
                }
            });
        }
    }

    private static Applied applied(ModelService.Upload upload) {
        Models.Added added = upload.added();
        return new Applied(
                "model",
                added.version().name(),
                (added.created() ? Definitions.Change.CREATED : Definitions.Change.UNCHANGED).toString(),
                added.version().version(),
                upload.note());
    }
}
