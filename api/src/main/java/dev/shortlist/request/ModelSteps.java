package dev.shortlist.request;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import dev.shortlist.ShortlistException;
import dev.shortlist.access.Caller;
import dev.shortlist.catalog.Definitions;
import dev.shortlist.json.Fields;
import dev.shortlist.model.load.ModelFile;
import dev.shortlist.registry.Declaration;
import dev.shortlist.registry.Formula;
import dev.shortlist.registry.ModelFiles;
import dev.shortlist.registry.ModelVersion;
import dev.shortlist.registry.Models;
import dev.shortlist.registry.NewVersion;
import dev.shortlist.registry.RankOverrides;
import dev.shortlist.request.DefinitionsFile.Applied;
import dev.shortlist.service.ModelService;
import dev.shortlist.service.Services;
import dev.shortlist.storage.Folder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Reads and checks the models of a definitions file, and makes the steps that store them. */
final class ModelSteps {
    private record Pending(NewVersion version, Formula formula) {}

    private final ModelService service;
    private final Models models;
    private final Caller caller;
    private final Path base;
    private final Function<Optional<String>, Declaration> declarationByAlias;
    private final List<Supplier<Applied>> steps = new ArrayList<>();
    private final Map<String, Pending> formulas = new LinkedHashMap<>();

    ModelSteps(
            Services services, Caller caller, Path base, Function<Optional<String>, Declaration> declarationByAlias) {
        service = services.models();
        models = services.engine().models();
        this.caller = caller;
        this.base = base;
        this.declarationByAlias = declarationByAlias;
    }

    boolean read(String name, Fields fields) {
        Declaration declaration =
                declarationByAlias.apply(Optional.ofNullable(fields.checked("alias", Models::checkAlias)));
        if (fields.node("formula") != null) {
            Optional.ofNullable(Requests.formula(fields))
                    .ifPresent(request -> fields.attempt(() -> formulas.put(
                            name,
                            new Pending(
                                    models.adding(name, request.ranking()).declaredAs(declaration),
                                    request.formula()))));
            return true;
        }
        String file = fields.required("file");
        RankOverrides ranking = RankOverrides.read(fields);
        if (!file.isEmpty()) {
            fields.attempt(() -> {
                NewVersion version = models.adding(name, ranking).declaredAs(declaration);
                ModelFile checked = version.check(ModelFiles.read(Folder.absolute(file, base)));
                return steps.add(() -> applied(name, () -> service.add(caller, version, checked)));
            });
        }
        return true;
    }

    /** Returns the steps, with each formula after the models that it uses. */
    List<Supplier<Applied>> inOrder() {
        List.copyOf(formulas.keySet()).forEach(name -> addFormula(name, List.of()));
        return steps;
    }

    /** @param users the chain of formulas that use this formula, by which a cycle is found */
    private void addFormula(String name, List<String> users) {
        List<String> path = Stream.concat(users.stream(), Stream.of(name)).toList();
        if (users.contains(name)) {
            throw ShortlistException.invalid(
                    "The formulas use each other: " + String.join(" uses ", path) + ". Change one of them.");
        }
        Pending pending = formulas.remove(name);
        if (pending != null) {
            pending.formula.names().stream()
                    .map(Models::nameIn)
                    .filter(part -> !part.equals(name))
                    .forEach(part -> addFormula(part, path));
            steps.add(() -> {
                try {
                    return applied(name, () -> service.addFormula(caller, pending.version, pending.formula));
                } catch (ShortlistException e) {
                    throw e.prefixed("Model " + name + ": formula: ");
                }
            });
        }
    }

    private Applied applied(String name, Supplier<ModelService.Upload> add) {
        Map<String, Integer> aliases = models.aliases(name);
        ModelService.Upload upload = add.get();
        ModelVersion version = upload.added().version();
        Definitions.Change change = upload.added().created()
                ? Definitions.Change.CREATED
                : aliases.equals(models.aliases(name)) ? Definitions.Change.UNCHANGED : Definitions.Change.CHANGED;
        Stream<String> moves = Maps.difference(aliases, models.aliases(name)).entriesDiffering().entrySet().stream()
                .map(alias -> "The alias " + alias.getKey() + " moves from version "
                        + alias.getValue().leftValue() + " to "
                        + alias.getValue().rightValue() + ".");
        String note = Streams.concat(
                        moves,
                        upload.added().created() ? version.description().notes().stream() : Stream.<String>empty(),
                        Stream.ofNullable(upload.note()))
                .collect(joining(" "));
        return new Applied("model", name, change.toString(), version.version(), Strings.emptyToNull(note));
    }
}
