package dev.shortlist.registry;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.catalog.Catalog;
import dev.shortlist.catalog.Pins;
import dev.shortlist.catalog.Ref;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The named models of a workspace: their versions, and the aliases that point at versions. */
public record Models(Catalog catalog, ModelFiles files) {
    public static final String CHAMPION = "champion";

    /** @param created false if this version was there already */
    public record Added(@JsonUnwrapped ModelVersion version, boolean created) {}

    private record Alias(String alias, int version) {}

    /** Prepares to add a version of a model. What {@code ranking} leaves out is inherited from the newest version. */
    public NewVersion adding(String name, RankOverrides ranking) {
        return new NewVersion(this, Ref.model(name).checked().name(), ranking, null);
    }

    public boolean has(String name, int version) {
        return catalog.exists("select 1 from model_versions where name = ? and version = ?", name, version);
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

    public static void checkAlias(String alias) {
        if (!alias.matches("[A-Za-z][A-Za-z0-9_-]{0,49}")) {
            throw ShortlistException.invalid(
                    Names.quote(alias)
                            + " cannot be an alias. Use up to 50 letters, digits, hyphens and underscores, starting with a letter.");
        } else if (alias.equalsIgnoreCase(CHAMPION) && !alias.equals(CHAMPION)) {
            throw ShortlistException.invalid(
                    "Write the alias champion in lower case. " + Names.quote(alias) + " would put no version in use.");
        }
    }

    /** Points an alias at the version that {@code target}, a number or another alias, means now. */
    public ModelVersion alias(String name, String alias, String target) {
        checkAlias(alias);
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

    /** Returns the outputs that a segment's {@code keep} can name, from the version in use of every model. */
    public Set<String> keepableOutputs() {
        return names().stream()
                .flatMap(model -> resolve(model).description().canKeep().stream())
                .collect(Collectors.toSet());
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

    public Map<String, Integer> aliases(String name) {
        Map<String, Integer> aliases = new TreeMap<>();
        catalog.list(Alias.class, "select alias, version from model_aliases where name = ?", name)
                .forEach(each -> aliases.put(each.alias(), each.version()));
        return aliases;
    }

    /** Returns the model's versions, newest first. */
    List<ModelVersion> versions(String name) {
        return select("name = ? order by version desc", name);
    }

    /** Returns the versions from before a definitions file first added one, newest first. */
    List<ModelVersion> versionsBeforeAnyFile(String name) {
        return select(
                "name = ? and version < coalesce((select min(version) from model_versions where name = ? and applied_from is not null), version + 1) order by version desc",
                name,
                name);
    }

    private List<ModelVersion> select(String condition, Object... arguments) {
        return catalog.list(
                ModelVersion.class,
                "select *, rank_class as class_label, rank_output as output from model_versions where " + condition,
                arguments);
    }
}
