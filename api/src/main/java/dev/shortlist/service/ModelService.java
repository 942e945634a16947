package dev.shortlist.service;

import dev.shortlist.ShortlistException;
import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.access.Role;
import dev.shortlist.catalog.Catalog;
import dev.shortlist.catalog.Ref;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.registry.Formula;
import dev.shortlist.registry.ModelDetails;
import dev.shortlist.registry.ModelVersion;
import dev.shortlist.registry.Models;
import dev.shortlist.registry.RankOverrides;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Models: their versions and aliases. */
public final class ModelService implements Kind<ModelDetails> {
    /** @param ascending null to keep the order of the version before */
    public record FormulaRequest(Formula formula, @Nullable Boolean ascending) {}

    private final Models models;
    private final Catalog catalog;
    private final AuditLog audit;

    /** A large file takes several times its size to load, so only so many are at hand at once. */
    private final Semaphore loading = new Semaphore(2, true);

    ModelService(ScoringEngine engine, AuditLog audit) {
        models = engine.models();
        catalog = engine.catalog();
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
            return recorded(caller, () -> models.add(name, pmml, settings));
        } finally {
            loading.release();
        }
    }

    public Models.Added addFormula(Caller caller, String name, Supplier<FormulaRequest> request) {
        requireRight(caller);
        FormulaRequest asked = request.get();
        return recorded(caller, () -> models.add(name, asked.formula, new RankOverrides(null, null, asked.ascending)));
    }

    private Models.Added recorded(Caller caller, Supplier<Models.Added> add) {
        return catalog.write(handle -> {
            Models.Added added = add.get();
            if (added.created()) {
                audit.record(
                        caller,
                        "added",
                        Ref.model(added.version().toString()),
                        added.version().sha256());
            }
            return added;
        });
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
        ModelVersion version = models.resolve(reference);
        if (version.description().formula() != null) {
            throw ShortlistException.notFound(
                    version + " is a formula, and has no PMML file. Ask for those of its parts.");
        }
        return models.files().bytes(version.sha256());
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
