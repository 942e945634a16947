package dev.shortlist.service;

import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.access.Role;
import dev.shortlist.catalog.Catalog;
import dev.shortlist.catalog.Ref;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.registry.ModelDetails;
import dev.shortlist.registry.ModelVersion;
import dev.shortlist.registry.Models;
import dev.shortlist.registry.RankOverrides;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/** Models: their versions and aliases. */
public final class ModelService implements Kind<ModelDetails> {
    private final Models models;
    private final Catalog catalog;
    private final AuditLog audit;

    /** A large file takes several times its size to load, so only so many are at hand at once. */
    private final Semaphore loading = new Semaphore(2, true);

    ModelService(ScoringEngine engine, AuditLog audit) {
        models = engine.models();
        catalog = engine.workspace().catalog();
        this.audit = audit;
    }

    @Override
    public String name() {
        return "model";
    }

    public Models.Added add(Caller caller, String name, Supplier<byte[]> file, Supplier<RankOverrides> ranking) {
        requireRight(caller);
        RankOverrides settings = ranking.get();
        Ref.model(name).checked();
        loading.acquireUninterruptibly();
        try {
            byte[] pmml = file.get();
            models.check(name, pmml, settings);
            return catalog.write(handle -> {
                Models.Added added = models.add(name, pmml, settings);
                if (added.created()) {
                    audit.record(
                            caller,
                            "added",
                            Ref.model(added.version().toString()),
                            added.version().sha256());
                }
                return added;
            });
        } finally {
            loading.release();
        }
    }

    /** @param version a number, or another alias */
    public ModelDetails alias(Caller caller, String name, String alias, Supplier<String> version) {
        requireRight(caller);
        String wanted = version.get();
        return catalog.write(handle -> {
            ModelVersion target = models.alias(name, alias, wanted);
            audit.record(caller, "aliased", Ref.model(target.toString()), alias);
            return models.describe(target.toString());
        });
    }

    public byte[] pmml(String reference) {
        return models.files().bytes(models.resolve(reference).sha256());
    }

    @Override
    public List<ModelDetails> list(Caller caller, Page page) {
        return page.of(models.names()).stream().map(models::describe).toList();
    }

    @Override
    public ModelDetails show(Caller caller, String name) {
        return models.describe(name);
    }

    @Override
    public void remove(Caller caller, String name) {
        requireRight(caller);
        catalog.change(handle -> {
            models.remove(name);
            audit.record(caller, "removed", Ref.model(name), "");
        });
    }

    private static void requireRight(Caller caller) {
        caller.require(Role.MODELER, "change models");
    }

    public List<String> names() {
        return models.names();
    }
}
