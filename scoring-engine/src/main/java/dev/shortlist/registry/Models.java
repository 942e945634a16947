package dev.shortlist.registry;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import dev.shortlist.Names;
import dev.shortlist.Problems;
import dev.shortlist.ShortlistException;
import dev.shortlist.catalog.Catalog;
import dev.shortlist.catalog.Pins;
import dev.shortlist.catalog.Ref;
import dev.shortlist.json.Json;
import dev.shortlist.model.RankBy;
import dev.shortlist.model.ScoringModel;
import dev.shortlist.model.load.PmmlModel;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The named models of a workspace: their versions, and the aliases that point at versions. */
public record Models(Catalog catalog, ModelFiles files) {
    public static final String CHAMPION = "champion";

    /** @param created false if this version was there already */
    public record Added(@JsonUnwrapped ModelVersion version, boolean created) {}

    private record Alias(String alias, int version) {}

    /** Validates and compiles a model as {@link #add} would, without storing it. Compiling can take too long to do inside a transaction. */
    public PmmlModel check(String name, byte[] pmml, RankOverrides ranking) {
        Ref.model(name).checked();
        PmmlModel model = ModelFiles.check(pmml);
        if (existing(name, model, ranking).isEmpty()) {
            next(name, model, ranking);
        }
        return model;
    }

    /** Adds a version, unless an existing version has the same bytes and the same ranking. */
    public Added add(String name, byte[] pmml, RankOverrides ranking) {
        PmmlModel model = check(name, pmml, ranking);
        files.store(model, pmml);
        return add(name, model, ranking);
    }

    /** Adds a formula version, pinned to the model versions that its names resolve to now. Adds nothing if the newest version is identical. */
    public Added add(String name, Formula formula, RankOverrides ranking) {
        Ref.model(name).checked();
        return catalog.write(handle -> {
            Problems problems = new Problems();
            List<FormulaModel.Part> parts = formula.names().stream()
                    .map(part -> problems.attempt(() -> FormulaModel.Part.of(resolve(part))))
                    .toList();
            problems.throwIfAny();
            FormulaModel model = files.store(new FormulaModel.Definition(formula.text(), parts));
            if (model.modelNames().anyMatch(name::equals)) {
                throw ShortlistException.invalid(
                        "The formula of " + name + " would use " + name + " itself. Rename the formula.");
            }
            Added added = add(name, model, ranking);
            Pins.set(
                    handle,
                    Ref.model(name),
                    versions(name).stream()
                            .map(ModelVersion::description)
                            .flatMap(each -> Stream.ofNullable(each.parts()))
                            .flatMap(List::stream)
                            .map(part -> Ref.model(nameIn(part)))
                            .toList());
            return added;
        });
    }

    private Added add(String name, ScoringModel model, RankOverrides ranking) {
        return catalog.write(handle -> existing(name, model, ranking)
                .map(version -> new Added(version, false))
                .orElseGet(() -> {
                    ModelVersion added = next(name, model, ranking);
                    handle.execute(
                            "insert into model_versions (name, version, sha256, rank_class, rank_output, ascending, description, added_at) values (?, ?, ?, ?, ?, ?, ?, ?)",
                            name,
                            added.version(),
                            added.sha256(),
                            added.classLabel(),
                            added.output(),
                            added.ascending(),
                            Json.write(added.description()),
                            added.addedAt().toEpochMilli());
                    return new Added(added, true);
                }));
    }

    private Optional<ModelVersion> existing(String name, ScoringModel model, RankOverrides ranking) {
        // Only a formula's newest version is reused, so re-adding it after a model's rollback makes a new version.
        return versions(name).stream()
                .limit(model instanceof FormulaModel ? 1 : Long.MAX_VALUE)
                .filter(version -> version.sha256().equals(model.sha256())
                        && meaning(model, ranking.over(version.rankBy())).equals(meaning(model, version.rankBy())))
                .findFirst();
    }

    private static List<Object> meaning(ScoringModel model, RankBy rankBy) {
        boolean stated = rankBy.classLabel() != null || rankBy.output() != null;
        return List.of(
                stated
                        ? Optional.of(model.results().resolve(rankBy))
                        : model.results().obvious(),
                rankBy.ascending());
    }

    private ModelVersion next(String name, ScoringModel model, RankOverrides ranking) {
        Optional<ModelVersion> last = versions(name).stream().findFirst();
        RankBy before = last.map(ModelVersion::rankBy).orElse(RankBy.DEFAULT);
        // A formula has one score, and so inherits no class or output.
        RankBy rankBy =
                ranking.over(model instanceof FormulaModel ? new RankBy(null, null, before.ascending()) : before);
        ModelDescription description;
        try {
            description = ModelDescription.of(model, rankBy);
        } catch (ShortlistException e) {
            throw ranking.classLabel() != null || ranking.output() != null || last.isEmpty()
                    ? e
                    : e.prefixed("A new version inherits the class or output of " + last.get() + " by default. ");
        }
        // Runs outlive a removed model, so a version number that a run records is never reused for another file.
        int used = catalog.one(Integer.class, "select coalesce(max(model_version), 0) from runs where model = ?", name);
        return new ModelVersion(
                name,
                Math.max(used, last.map(ModelVersion::version).orElse(0)) + 1,
                model.sha256(),
                Instant.now().truncatedTo(ChronoUnit.MILLIS),
                rankBy.classLabel(),
                rankBy.output(),
                rankBy.ascending(),
                description);
    }

    public boolean hasChampion(String name) {
        return aliases(name).containsKey(CHAMPION);
    }

    /** The model's name in a reference such as {@code bakery@champion}. */
    public static String nameIn(String reference) {
        return reference.split("@", 2)[0];
    }

    /** Resolves {@code bakery@3}, {@code bakery@champion} or {@code bakery}. A bare name means the champion, or else the newest version. */
    public ModelVersion resolve(String reference) {
        String name = nameIn(reference);
        String wanted = reference.equals(name) ? null : reference.substring(name.length() + 1);
        Integer number = wanted == null ? null : Ints.tryParse(wanted);
        List<ModelVersion> found = number != null
                ? select("name = ? and version = ?", name, number)
                : select(
                        "name = ? and version = coalesce((select version from model_aliases where name = ? and alias = ?), (select max(version) from model_versions where name = ? and ?))",
                        name,
                        name,
                        requireNonNullElse(wanted, CHAMPION),
                        name,
                        wanted == null);
        if (!found.isEmpty()) {
            return found.get(0);
        }
        List<ModelVersion> versions = versions(name);
        if (versions.isEmpty()) {
            throw Ref.model(name).notFound(names());
        }
        List<String> known = new ArrayList<>(aliases(name).keySet());
        versions.forEach(version -> known.add(Integer.toString(version.version())));
        throw ShortlistException.notFound("Model " + name + " has no version or alias "
                + Names.quote(requireNonNullElse(wanted, "")) + ". It has: " + Names.list(known) + ".");
    }

    /** Points an alias at the version that {@code target}, a number or another alias, means now. */
    public ModelVersion alias(String name, String alias, String target) {
        if (!alias.matches("[A-Za-z][A-Za-z0-9_-]{0,49}")) {
            throw ShortlistException.invalid(
                    Names.quote(alias)
                            + " cannot be an alias. Use up to 50 letters, digits, hyphens and underscores, starting with a letter.");
        }
        return catalog.write(handle -> {
            ModelVersion version = resolve(name + "@" + target);
            handle.execute("delete from model_aliases where name = ? and alias = ?", name, alias);
            handle.execute(
                    "insert into model_aliases (name, alias, version) values (?, ?, ?)",
                    name,
                    alias,
                    version.version());
            return version;
        });
    }

    public void remove(String name) {
        if (name.contains("@")) {
            throw ShortlistException.invalid(
                    "A single version cannot be removed. To stop using one, move the champion alias; or remove the whole model "
                            + nameIn(name) + ".");
        }
        catalog.change(handle -> {
            Pins.release(handle, Ref.model(resolve(name).name()));
            handle.execute("delete from model_versions where name = ?", name);
        });
    }

    public List<String> names() {
        return catalog.list(String.class, "select distinct name from model_versions order by name");
    }

    public ModelDetails describe(String reference) {
        ModelVersion current = resolve(reference);
        return new ModelDetails(
                current,
                aliases(current.name()),
                Lists.reverse(versions(current.name())).stream()
                        .map(ModelDetails.Summary::of)
                        .toList());
    }

    private Map<String, Integer> aliases(String name) {
        Map<String, Integer> aliases = new TreeMap<>();
        catalog.list(Alias.class, "select alias, version from model_aliases where name = ?", name)
                .forEach(each -> aliases.put(each.alias(), each.version()));
        return aliases;
    }

    /** Returns the model's versions, newest first. */
    private List<ModelVersion> versions(String name) {
        return select("name = ? order by version desc", name);
    }

    private List<ModelVersion> select(String condition, Object... arguments) {
        return catalog.list(
                ModelVersion.class,
                "select *, rank_class as class_label, rank_output as output from model_versions where " + condition,
                arguments);
    }
}
