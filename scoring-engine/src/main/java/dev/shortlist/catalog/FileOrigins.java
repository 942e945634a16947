package dev.shortlist.catalog;

import java.util.List;

/**
 * Records which definitions file each definition and model version came from, so that {@code apply --prune} removes only what its own file
 * made. Changing a definition in any other way replaces its row, and so ends the file's claim on it.
 */
public record FileOrigins(Catalog catalog) {
    public void claim(Ref definition, String file) {
        catalog.execute(
                "update definitions set applied_from = ? where kind = ? and name = ?",
                file,
                definition.kind(),
                definition.name());
    }

    /** Claims one version of a model, and also the versions that came from another file, as they do when a model moves between files. */
    public void claimVersion(String model, int version, String file) {
        catalog.execute(
                "update model_versions set applied_from = ? where name = ? and (version = ? or applied_from is not null)",
                file,
                model,
                version);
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
