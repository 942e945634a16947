package dev.shortlist.request;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.shortlist.Names;
import dev.shortlist.Problems;
import dev.shortlist.ShortlistException;
import dev.shortlist.access.Caller;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.definition.Settings;
import dev.shortlist.catalog.Definitions;
import dev.shortlist.catalog.Ref;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.json.Fields;
import dev.shortlist.segment.Filter;
import dev.shortlist.segment.SegmentDefinition;
import dev.shortlist.service.DefinedKind;
import dev.shortlist.service.Precondition;
import dev.shortlist.service.Services;
import dev.shortlist.source.SourceDefinition;
import dev.shortlist.source.Table;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Parses one definition of a given kind, validates it against the workspace's current contents, and passes it to that kind's service. */
public record DefinitionReader<T>(DefinedKind<T> kind, BiFunction<String, Fields, T> reader) {
    public static DefinitionReader<SourceDefinition> sources(Services services) {
        return new DefinitionReader<>(services.sources(), (name, fields) -> SourceDefinition.read(fields, Path.of("")));
    }

    public static DefinitionReader<SegmentDefinition> segments(Services services) {
        return new DefinitionReader<>(services.segments(), (name, fields) -> segment(services.engine(), fields));
    }

    public static DefinitionReader<Campaign> campaigns(Services services) {
        return new DefinitionReader<>(services.campaigns(), (name, fields) -> campaign(services, name, fields));
    }

    public static DefinitionReader<Settings> settings(Services services) {
        return new DefinitionReader<>(
                services.settings(),
                (name, fields) -> Settings.read(
                        fields,
                        services.settings().current(),
                        services.campaigns().knownNames()));
    }

    /** Creates or replaces a definition. The document may include the keys that {@code show} adds: name, version and defined_by. */
    public Definitions.Change put(Caller caller, String name, Supplier<JsonNode> document, Precondition precondition) {
        return kind.put(caller, name, () -> read(name, document.get()), precondition);
    }

    private DefinedKind.Submitted<T> read(String name, JsonNode document) {
        Problems problems = new Problems();
        problems.attempt(() -> new Ref(kind.name(), name).checked());
        DefinedKind.Submitted<T> submitted = problems.attempt(() -> Fields.read(document, kind.title(name), fields -> {
            fields.text("defined_by");
            String version = fields.text("version");
            if (!name.equals(requireNonNullElse(fields.text("name"), name))) {
                fields.problem("the name in the document is not the one in the URL. Leave it out.");
            }
            return new DefinedKind.Submitted<>(reader.apply(name, fields), version);
        }));
        problems.throwIfAny();
        return requireNonNull(submitted);
    }

    /** Parses a campaign, and checks that the columns which its export file looks up exist in their sources. */
    private static Campaign campaign(Services services, String name, Fields fields) {
        Campaign campaign =
                Campaign.read(fields, services.campaigns().knownNames().withCampaign(name), Path.of(""));
        campaign.fileGroups()
                .forEach(group -> group.layout()
                        .lookups()
                        .forEach((source, columns) -> ifThere(
                                services.engine(),
                                source,
                                table -> columns.forEach(column -> fields.attempt(
                                        group.owner() == null ? "layout" : "offers", () -> table.column(column))))));
        return campaign;
    }

    private static void ifThere(ScoringEngine engine, String source, Consumer<Table> check) {
        Table table;
        try {
            table = engine.sources().open(engine.sources().resolve(source));
        } catch (ShortlistException e) {
            return;
        }
        try (table) {
            check.accept(table);
        }
    }

    /** Parses a segment and checks its columns, which is quick with Spark running. The check is skipped if the source cannot be opened yet. */
    private static SegmentDefinition segment(ScoringEngine engine, Fields fields) {
        SegmentDefinition segment =
                SegmentDefinition.read(fields, engine.sources().definitions().names());
        ifThere(engine, segment.source(), table -> {
            fields.attempt(
                    "where",
                    () -> Filter.bind(segment.where(), table, engine.catalog().today()));
            Set<String> outputs = engine.models().keepableOutputs();
            segment.keptColumns().stream()
                    .filter(name -> Names.matches(name, outputs).isEmpty())
                    .forEach(column -> fields.attempt("keep", () -> table.column(column)));
            segment.map().values().forEach(column -> fields.attempt("map", () -> table.column(column)));
        });
        return segment;
    }
}
