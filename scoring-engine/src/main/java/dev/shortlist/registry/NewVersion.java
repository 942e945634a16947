package dev.shortlist.registry;

import dev.shortlist.Problems;
import dev.shortlist.ShortlistException;
import dev.shortlist.catalog.FileOrigins;
import dev.shortlist.catalog.Pins;
import dev.shortlist.catalog.Ref;
import dev.shortlist.json.Json;
import dev.shortlist.model.RankBy;
import dev.shortlist.model.ScoringModel;
import dev.shortlist.model.load.ModelFile;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Adds a version of a model, or finds the stored version that has the same file or formula and the same ranking.
 *
 * @param declared null if the version is added by hand, and not by a definitions file
 */
public record NewVersion(
        Models models,
        String name,
        RankOverrides stated,
        @Nullable Declaration declared) {
    public NewVersion declaredAs(Declaration declaration) {
        return new NewVersion(models, name, stated, declaration);
    }

    /** Validates and compiles a model without storing it. Converting and compiling can take too long to do inside a transaction. */
    public ModelFile check(byte[] bytes) {
        ModelFile file = ModelFile.of(bytes);
        if (existing(file.model()).isEmpty()) {
            next(file.model());
        }
        return file;
    }

    public Models.Added add(ModelFile file) {
        save(() -> models.files().store(file));
        return add(file.model());
    }

    /** Adds a formula, in which each model's name stays on the version that the name means now. Every other name is a column. */
    public Models.Added add(Formula formula) {
        return models.catalog().write(handle -> {
            List<String> columns = columnsOf(formula);
            Problems problems = new Problems();
            List<FormulaModel.Part> parts = formula.names().stream()
                    .filter(part -> !columns.contains(part))
                    .map(part -> problems.attempt(() -> FormulaModel.Part.of(models.resolve(part))))
                    .toList();
            problems.throwIfAny();
            FormulaModel model = models.files()
                    .check(new FormulaModel.Definition(formula.text(), parts, columns.isEmpty() ? null : columns));
            if (model.modelNames().anyMatch(name::equals)) {
                throw ShortlistException.invalid(
                        "The formula of " + name + " would use " + name + " itself. Rename the formula.");
            }
            save(() -> models.files().store(model));
            Models.Added added = add(model);
            Pins.set(
                    handle,
                    Ref.model(name),
                    models.versions(name).stream()
                            .map(ModelVersion::description)
                            .flatMap(each -> Stream.ofNullable(each.parts()))
                            .flatMap(List::stream)
                            .map(part -> Ref.model(Models.nameIn(part)))
                            .toList());
            return added;
        });
    }

    /**
     * Returns the formula's names that are columns. Suppose that {@code margin} was a column of the newest version, and is now a model too. It stays a column if the formula itself is
     * called {@code margin}, or if the formula's definitions file does not define that model.
     */
    private List<String> columnsOf(Formula formula) {
        Set<String> modelNames = new HashSet<>(models.names());
        models.versions(name).stream()
                .limit(1)
                .flatMap(newest -> Stream.ofNullable(newest.description().columns()))
                .flatMap(List::stream)
                .filter(column -> column.equals(name)
                        || (declared != null && !declared.modelsOfFile().contains(column)))
                .forEach(modelNames::remove);
        return formula.names().stream()
                .filter(each -> !each.contains("@") && !modelNames.contains(each))
                .toList();
    }

    private void save(Runnable write) {
        if (declared == null) {
            write.run();
        } else {
            declared.saving().execute(write);
        }
    }

    private Models.Added add(ScoringModel model) {
        return models.catalog().write(handle -> {
            Models.Added added = existing(model)
                    .map(version -> new Models.Added(version, false))
                    .orElseGet(() -> new Models.Added(insert(next(model)), true));
            if (declared != null) {
                new FileOrigins(models.catalog())
                        .claimVersions(name, added.created() ? added.version().version() : null, declared.file());
            }
            return added;
        });
    }

    private ModelVersion insert(ModelVersion version) {
        models.catalog()
                .execute(
                        "insert into model_versions (name, version, sha256, rank_class, rank_output, ascending, description, added_at) values (?, ?, ?, ?, ?, ?, ?, ?)",
                        name,
                        version.version(),
                        version.sha256(),
                        version.classLabel(),
                        version.output(),
                        version.ascending(),
                        Json.write(version.description()),
                        version.addedAt().toEpochMilli());
        return version;
    }

    private Optional<ModelVersion> existing(ScoringModel model) {
        return models.versions(name).stream()
                .limit(mustBeNewest(model) ? 1 : Long.MAX_VALUE)
                .filter(version -> version.sha256().equals(model.sha256())
                        && ranksAlike(
                                model,
                                declared == null ? stated.over(version.rankBy()) : rankingOf(model),
                                version.rankBy()))
                .findFirst();
    }

    /**
     * Whether only the newest version may be reused. A model without a champion means its newest version. So a definitions file that goes from
     * model A to B and back to A needs a third version, and so does a formula that is added again after one of its models was rolled back.
     */
    private boolean mustBeNewest(ScoringModel model) {
        return declared == null
                ? model instanceof FormulaModel
                : !Models.CHAMPION.equals(declared.alias()) && !models.hasChampion(name);
    }

    private static boolean ranksAlike(ScoringModel model, RankBy first, RankBy second) {
        return meaning(model, first).equals(meaning(model, second));
    }

    private static List<Object> meaning(ScoringModel model, RankBy rankBy) {
        boolean chosen = rankBy.classLabel() != null || rankBy.output() != null;
        return List.of(
                chosen
                        ? Optional.of(model.results().resolve(rankBy))
                        : model.results().obvious(),
                rankBy.ascending());
    }

    /** Returns the version whose ranking fills in what is not stated. A definitions file never inherits from its own versions, so deleting {@code ascending} from the file undoes that key. */
    private Optional<ModelVersion> predecessor(ScoringModel model) {
        return declared == null
                ? models.versions(name).stream().findFirst()
                : models.versionsBeforeAnyFile(name).stream()
                        .min(Comparator.comparing(version -> !version.sha256().equals(model.sha256())));
    }

    private RankBy rankingOf(ScoringModel model) {
        RankBy before = predecessor(model).map(ModelVersion::rankBy).orElse(RankBy.DEFAULT);
        // A formula has one score, and so inherits no class or output.
        return stated.over(model instanceof FormulaModel ? new RankBy(null, null, before.ascending()) : before);
    }

    private ModelVersion next(ScoringModel model) {
        RankBy rankBy = rankingOf(model);
        ModelDescription description;
        try {
            description = ModelDescription.of(model, rankBy);
        } catch (ShortlistException e) {
            throw predecessor(model)
                    .filter(before -> stated.classLabel() == null && stated.output() == null)
                    .map(before ->
                            e.prefixed("A new version inherits the class or output of " + before + " by default. "))
                    .orElse(e);
        }
        // Failed runs and pruned releases outlive a removed model, so a number that they record is never reused.
        int used = models.catalog()
                .one(
                        Integer.class,
                        "select coalesce(max(model_version), 0) from (select model, model_version from runs union all select model, model_version from released_runs) as recorded where model = ?",
                        name);
        int newest = models.versions(name).stream()
                .mapToInt(ModelVersion::version)
                .max()
                .orElse(0);
        return new ModelVersion(
                name,
                Math.max(used, newest) + 1,
                model.sha256(),
                Instant.now().truncatedTo(ChronoUnit.MILLIS),
                rankBy.classLabel(),
                rankBy.output(),
                rankBy.ascending(),
                description);
    }
}
