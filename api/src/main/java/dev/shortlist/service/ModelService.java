package dev.shortlist.service;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.collect.Lists;
import dev.shortlist.Message;
import dev.shortlist.Names;
import dev.shortlist.Remedy;
import dev.shortlist.ShortlistException;
import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.definition.Campaigns;
import dev.shortlist.campaign.ledger.Confirmation;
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
import dev.shortlist.run.store.Runs;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Models: their versions and aliases. */
public final class ModelService implements Kind<ModelDetails> {
    /** @param ascending whether the lowest score ranks first; null keeps the previous version's order */
    public record FormulaRequest(Formula formula, @Nullable Boolean ascending) {
        public RankOverrides ranking() {
            return new RankOverrides(null, null, ascending);
        }
    }

    /** @param note tells the uploader which version a run of {@code bakery}, with no version given, now uses, and how to choose another; null if the upload needs no such note, as for a model's first version or its champion */
    public record Upload(
            @JsonUnwrapped Models.Added added, @Nullable String note) {}

    /** @param version a number, or another alias */
    public record AliasRequest(String version, Confirmation confirmation) {}

    /** @param note names the segments that the version could not be checked against; null if there are none */
    public record Aliased(
            @JsonUnwrapped ModelDetails target, @Nullable String note) {}

    private final Models models;
    private final Runs runs;
    private final ModelUsers users;
    private final Catalog catalog;
    private final AuditLog audit;

    /** Limits concurrent model uploads to two, because loading a large file takes several times its size in memory. */
    private final Semaphore loading = new Semaphore(2, true);

    ModelService(ScoringEngine engine, Campaigns campaigns, AuditLog audit) {
        users = new ModelUsers(engine, campaigns);
        runs = engine.runs();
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
            List<Definitions.Entry<Campaign>> naming = users.campaignsNaming(Set.of(name));
            List<String> scheduled = naming.stream()
                    .filter(campaign -> campaign.definition().schedule() != null)
                    .map(Definitions.Entry::name)
                    .toList();
            ModelVersion before = models.names().contains(name) ? models.resolve(name) : null;

            Models.Added added = add.get();
            ModelVersion version = added.version();
            if (added.created()) {
                audit.record(caller, "added", Ref.model(version.toString()), version.sha256());
                // Pin the version in use as champion, or a schedule would use the new version without any review.
                if (before != null && !scheduled.isEmpty() && !models.hasChampion(name)) {
                    point(caller, name, Models.CHAMPION, Integer.toString(before.version()));
                }
            }
            if (request.declared() != null) {
                moveAlias(caller, version, request.declared(), !scheduled.isEmpty());
            }
            ModelVersion current = models.resolve(name);
            if (current.version() == version.version()) {
                return new Upload(
                        added,
                        before == null || models.hasChampion(name) || !added.created()
                                ? null
                                : caller.read(takeover(before, version, naming)));
            }
            String note = "The name " + name + " still means " + current + ", its "
                    + (models.hasChampion(name) ? "champion" : "newest version")
                    + (scheduled.isEmpty() ? "" : ", and so do the schedules of " + Names.list(scheduled))
                    + ". To put version " + version.version() + " in use: ";
            return new Upload(added, caller.read(Message.of(note).then(Remedy.champion(name, version.version()))));
        });
    }

    /** Returns the note which says that a model with no champion now scores with its new version, and which campaigns and segments use the model. */
    private Message takeover(ModelVersion before, ModelVersion added, List<Definitions.Entry<Campaign>> naming) {
        String name = added.name();
        List<String> affected = Stream.concat(
                        naming.stream().map(campaign -> "campaign " + campaign.name()),
                        users.segmentsOf(name, Models.CHAMPION).stream().map(segment -> "segment " + segment))
                .toList();
        return Message.of("Version " + added.version() + " now scores in place of version " + before.version()
                        + ", because " + name + " has no champion. "
                        + (affected.isEmpty()
                                ? "No campaign or published run uses the model yet."
                                : "It is used by " + Names.list(affected) + ".")
                        + " To go back: ")
                .then(Remedy.champion(name, before.version()));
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
                point(caller, version.name(), alias, Integer.toString(version.version()));
            }
            origins.claimAlias(version.name(), alias, declared.file());
        }
    }

    /** Points an alias at a version. Unless the request confirms, the version must be able to score the segments that use the alias. */
    public Aliased alias(Caller caller, String name, String alias, Supplier<AliasRequest> request) {
        caller.may().changeModels().require();
        AliasRequest asked = request.get();
        Map<String, String> notes = asked.confirmation == Confirmation.GIVEN
                ? Map.of()
                : requireFitAfter(() -> point(caller, name, alias, asked.version));
        return new Aliased(point(caller, name, alias, asked.version), notes.get(name));
    }

    /** Rehearses a change, and throws if it would move an alias to a version that cannot score the alias's segments. Returns, by model, a note on any segment that could not be checked. */
    public Map<String, String> requireFitAfter(Runnable change) {
        return users.requireFitAfter(change);
    }

    private ModelDetails point(Caller caller, String name, String alias, String wanted) {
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
            runs.prepareRemovalOf(Ref.model(name));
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
