package dev.shortlist.service;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.collect.Lists;
import dev.shortlist.Message;
import dev.shortlist.Names;
import dev.shortlist.Remedy;
import dev.shortlist.ShortlistException;
import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.campaign.definition.Campaigns;
import dev.shortlist.catalog.Catalog;
import dev.shortlist.catalog.Definitions;
import dev.shortlist.catalog.FileOrigins;
import dev.shortlist.catalog.Ref;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.model.load.ModelFile;
import dev.shortlist.registry.Declaration;
import dev.shortlist.registry.Formula;
import dev.shortlist.registry.ModelDetails;
import dev.shortlist.registry.ModelVersion;
import dev.shortlist.registry.Models;
import dev.shortlist.registry.NewVersion;
import dev.shortlist.registry.RankOverrides;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Models: their versions and aliases. */
public final class ModelService implements Kind<ModelDetails> {
    /** @param ascending whether the lowest score ranks first; null keeps the previous version's order */
    public record FormulaRequest(Formula formula, @Nullable Boolean ascending) {
        public RankOverrides ranking() {
            return new RankOverrides(null, null, ascending);
        }
    }

    /** @param note says how to put this version in use; null if the model's plain name already resolves to this version */
    public record Upload(
            @JsonUnwrapped Models.Added added, @Nullable String note) {}

    private final Models models;
    private final Campaigns campaigns;
    private final Catalog catalog;
    private final AuditLog audit;

    /** Limits concurrent model uploads to two, because loading a large file takes several times its size in memory. */
    private final Semaphore loading = new Semaphore(2, true);

    ModelService(ScoringEngine engine, Campaigns campaigns, AuditLog audit) {
        this.campaigns = campaigns;
        models = engine.models();
        catalog = engine.catalog();
        this.audit = audit;
    }

    @Override
    public String name() {
        return "model";
    }

    public Upload add(Caller caller, String name, Supplier<byte[]> file, Supplier<RankOverrides> ranking) {
        caller.may().changeModels().require();
        NewVersion version = models.adding(name, ranking.get());
        loading.acquireUninterruptibly();
        try {
            return add(caller, version, version.check(file.get()));
        } finally {
            loading.release();
        }
    }

    public Upload add(Caller caller, NewVersion version, ModelFile file) {
        caller.may().changeModels().require();
        return recorded(caller, version, () -> version.add(file));
    }

    public Upload addFormula(Caller caller, String name, Supplier<FormulaRequest> request) {
        caller.may().changeModels().require();
        FormulaRequest asked = request.get();
        return addFormula(caller, models.adding(name, asked.ranking()), asked.formula);
    }

    public Upload addFormula(Caller caller, NewVersion version, Formula formula) {
        caller.may().changeModels().require();
        return recorded(caller, version, () -> version.add(formula));
    }

    private Upload recorded(Caller caller, NewVersion request, Supplier<Models.Added> add) {
        String name = request.name();

        return catalog.write(handle -> {
            List<String> scheduled = campaigns.definitions().list().stream()
                    .filter(campaign -> campaign.definition().schedule() != null
                            && campaign.definition().models().contains(name))
                    .map(Definitions.Entry::name)
                    .toList();
            ModelVersion inUse = scheduled.isEmpty() || models.hasChampion(name) ? null : models.resolve(name);
            Models.Added added = add.get();
            ModelVersion version = added.version();
            if (added.created()) {
                audit.record(caller, "added", Ref.model(version.toString()), version.sha256());
                // Pin the version in use as champion, or a schedule would use the new version without any review.
                if (inUse != null) {
                    alias(caller, name, Models.CHAMPION, () -> Integer.toString(inUse.version()));
                }
            }
            if (request.declared() != null) {
                moveAlias(caller, version, request.declared(), !scheduled.isEmpty());
            }
            ModelVersion current = models.resolve(name);
            if (current.version() == version.version()) {
                return new Upload(added, null);
            }
            String note = "The name " + name + " still means " + current + ", its "
                    + (models.hasChampion(name) ? "champion" : "newest version")
                    + (scheduled.isEmpty() ? "" : ", and so do the schedules of " + Names.list(scheduled))
                    + ". To put version " + version.version() + " in use: ";
            return new Upload(added, caller.read(Message.of(note).then(Remedy.champion(name, version.version()))));
        });
    }

    /**
     * Points the alias that a definitions file names at the file's version. If the file names none, a champion that a file has set follows the
     * file too, so that reverting a promotion undoes it. A schedule still waits until the champion is moved on purpose.
     */
    private void moveAlias(Caller caller, ModelVersion version, Declaration declared, boolean scheduled) {
        FileOrigins origins = new FileOrigins(catalog);
        String alias = declared.alias() == null && !scheduled && origins.isAliasClaimed(version.name(), Models.CHAMPION)
                ? Models.CHAMPION
                : declared.alias();
        if (alias != null) {
            if (!Objects.equals(models.aliases(version.name()).get(alias), version.version())) {
                alias(caller, version.name(), alias, () -> Integer.toString(version.version()));
            }
            origins.claimAlias(version.name(), alias, declared.file());
        }
    }

    /** @param version a number, or another alias */
    public ModelDetails alias(Caller caller, String name, String alias, Supplier<String> version) {
        caller.may().changeModels().require();
        String wanted = version.get();
        return catalog.write(handle -> {
            ModelVersion target = models.alias(name, alias, wanted);
            audit.record(caller, "aliased", Ref.model(target.toString()), alias);
            return models.describe(target.toString());
        });
    }

    public byte[] pmml(Caller caller, String reference) {
        caller.may().downloadModels().require();
        return models.files().pmml(fileOf(reference));
    }

    /** Returns the file as it was added, before any conversion to PMML. */
    public byte[] original(Caller caller, String reference) {
        caller.may().downloadModels().require();
        return models.files().original(fileOf(reference));
    }

    private String fileOf(String reference) {
        ModelVersion version = models.resolve(reference);
        if (version.description().formula() != null) {
            throw ShortlistException.notFound(
                    version + " is a formula, and has no file. Download the models that it uses instead.");
        }
        return version.sha256();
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
        caller.may().changeModels().require();
        catalog.change(handle -> {
            models.remove(name);
            audit.record(caller, "removed", Ref.model(name), "");
        });
    }

    public List<String> names() {
        return models.names();
    }

    /** Returns each model's name, followed by its versions, newest first, if it has several: {@code bakery, bakery@2, bakery@1}. */
    public List<String> references() {
        List<String> references = new ArrayList<>();
        for (String name : models.names()) {
            references.add(name);
            List<ModelDetails.Summary> versions = models.describe(name).versions();
            if (versions.size() > 1) {
                Lists.reverse(versions).forEach(version -> references.add(name + "@" + version.version()));
            }
        }
        return references;
    }
}
