package dev.shortlist.catalog;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Records which definitions file each definition, model version and alias came from, so that {@code apply} undoes only what a file did.
 * Changing a definition or an alias in any other way replaces its row, and so ends the file's claim on it.
 */
public record FileOrigins(Catalog catalog) {
    /** Records this definitions file as the origin of a definition that the file has just made or changed, or that another file used to define. */
    public void claim(Ref definition, Definitions.Change change, String file) {
        catalog.execute(
                "update definitions set applied_from = ? where kind = ? and name = ? and (? or applied_from is not null)",
                file,
                definition.kind(),
                definition.name(),
                change != Definitions.Change.UNCHANGED);
    }

    /** Records this definitions file as the origin of the version that it has just added, if any, and of the model's versions that any file added earlier. */
    public void claimVersions(String model, @Nullable Integer added, String file) {
        catalog.execute(
                "update model_versions set applied_from = ? where name = ? and (version = ? or applied_from is not null)",
                file,
                model,
                requireNonNullElse(added, 0));
    }

    public void claimAlias(String model, String alias, String file) {
        catalog.execute("update model_aliases set applied_from = ? where name = ? and alias = ?", file, model, alias);
    }

    public boolean isAliasClaimed(String model, String alias) {
        return catalog.exists(
                "select 1 from model_aliases where name = ? and alias = ? and applied_from is not null", model, alias);
    }

    /** Returns the definitions that came from the file, and the models all of whose versions did. */
    public List<Ref> claimedBy(String file) {
        return catalog.list(Ref.class, """
                select kind, name from definitions where applied_from = ?
                union all
                select 'model', name from model_versions group by name having count(*) = count(case when applied_from = ? then 1 end)
                order by kind, name""", file, file);
    }
}
