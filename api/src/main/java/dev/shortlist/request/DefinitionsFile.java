package dev.shortlist.request;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Joiner;
import dev.shortlist.Problems;
import dev.shortlist.ShortlistException;
import dev.shortlist.access.Caller;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.definition.Campaigns;
import dev.shortlist.campaign.definition.KnownNames;
import dev.shortlist.campaign.definition.Settings;
import dev.shortlist.catalog.Catalog;
import dev.shortlist.catalog.Definitions;
import dev.shortlist.catalog.FileOrigins;
import dev.shortlist.catalog.Pins;
import dev.shortlist.catalog.Ref;
import dev.shortlist.json.Fields;
import dev.shortlist.json.Json;
import dev.shortlist.registry.Declaration;
import dev.shortlist.segment.SegmentDefinition;
import dev.shortlist.service.DefinedKind;
import dev.shortlist.service.Precondition;
import dev.shortlist.service.Services;
import dev.shortlist.source.SourceDefinition;
import dev.shortlist.storage.Folder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Applies a YAML file of sources, segments, models, campaigns and settings atomically. If the file has any error, nothing changes. */
public final class DefinitionsFile {
    private static final int MAX_BYTES = 2 << 20;

    /** The ways in which applying a file can differ from the default. */
    public enum Mode {
        /** Everything is checked and reported, and nothing is stored. */
        DRY_RUN,
        /** What the file defined earlier, and no longer does, is removed. */
        PRUNE,
        /** An alias moves even if its new version cannot score the segments that use the alias. */
        CONFIRM
    }

    /** What happened to one definition. */
    public record Applied(
            String kind,
            String name,
            String change,
            @Nullable Integer version,
            @Nullable String note) {
        Applied withFurtherNote(@Nullable String more) {
            return more == null
                    ? this
                    : new Applied(
                            kind,
                            name,
                            change,
                            version,
                            Joiner.on(" ").skipNulls().join(note, more));
        }
    }

    private final Services services;
    private final Caller caller;
    private final Path base;
    private final FileOrigins origins;
    private final Problems problems = new Problems();
    private final List<Supplier<Applied>> steps = new ArrayList<>();

    /** The writes of model files, which wait until every step has succeeded. */
    private final List<Runnable> writes = new ArrayList<>();

    /** What identifies the file from one apply to the next: its {@code name} key, or else its path. */
    private String identity;

    private DefinitionsFile(Services services, Caller caller, Path file) {
        this.services = services;
        this.caller = caller;
        base = requireNonNull(file.toAbsolutePath().getParent());
        origins = new FileOrigins(services.engine().catalog());
        identity = Folder.at(file.toString()).real().toString();
    }

    public static List<Applied> apply(Services services, Caller caller, Path file, Set<Mode> modes) {
        Folder place = Folder.at(file.toString());
        if (!Files.isRegularFile(file)) {
            throw ShortlistException.invalid("There is no definitions file " + place + ". Check the path.");
        }
        if (place.size("") > MAX_BYTES) {
            throw ShortlistException.tooLarge(
                    "The definitions file is larger than the limit of " + (MAX_BYTES >> 20) + " MiB. Split it.");
        }
        DefinitionsFile definitions = new DefinitionsFile(services, caller, file);
        definitions.problems.attempt(
                () -> Fields.read(Json.parseYaml(place.read(""), place.name()), place.name(), definitions::read));
        definitions.problems.throwIfAny();
        Catalog catalog = services.engine().catalog();
        // The check finds the file's new models in memory, where the pending writes keep them.
        Map<String, String> unchecked = modes.contains(Mode.CONFIRM)
                ? Map.of()
                : services.models().requireFitAfter(() -> catalog.change(handle -> definitions.run(handle, modes)));
        definitions.writes.clear();
        List<Applied> all = modes.contains(Mode.DRY_RUN)
                ? catalog.rehearse(handle -> definitions.run(handle, modes))
                : catalog.write(handle -> {
                    List<Applied> applied = definitions.run(handle, modes);
                    definitions.writes.forEach(Runnable::run);
                    return applied;
                });
        return all.stream()
                .map(each -> each.kind.equals("model") ? each.withFurtherNote(unchecked.get(each.name)) : each)
                .toList();
    }

    private List<Applied> run(Handle handle, Set<Mode> modes) {
        List<Applied> applied = new ArrayList<>();
        steps.forEach(step -> applied.add(problems.attempt(step)));
        problems.throwIfAny();
        if (modes.contains(Mode.PRUNE)) {
            Set<Ref> defined =
                    applied.stream().map(each -> new Ref(each.kind, each.name)).collect(Collectors.toSet());
            List<Ref> dropped = origins.claimedBy(identity).stream()
                    .filter(ref -> !defined.contains(ref)
                            && !ref.kind().equals(services.settings().name()))
                    .toList();
            // Definitions that are removed together do not keep each other in use.
            dropped.forEach(ref -> Pins.set(handle, ref, List.of()));
            for (Ref ref : dropped) {
                problems.check(() -> services.kind(ref.kind()).remove(caller, ref.name()));
                applied.add(new Applied(ref.kind(), ref.name(), "removed", null, null));
            }
            problems.throwIfAny();
        }
        return applied;
    }

    private boolean read(Fields file) {
        identity =
                requireNonNullElse(file.checked("name", name -> new Ref("definitions file", name).checked()), identity);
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
        ModelSteps modelSteps = new ModelSteps(
                services,
                caller,
                base,
                alias -> new Declaration(identity, alias.orElse(null), models.keySet(), writes::add));
        models.forEach((name, node) ->
                problems.attempt(() -> Fields.read(node, "Model " + name, fields -> modelSteps.read(name, fields))));
        steps.addAll(modelSteps.inOrder());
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
                origins.claim(new Ref(kind.name(), name), change, identity);
                return new Applied(kind.name(), name, change.toString(), null, null);
            });
        });
    }
}
