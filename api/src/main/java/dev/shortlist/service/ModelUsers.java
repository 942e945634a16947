package dev.shortlist.service;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.shortlist.Message;
import dev.shortlist.Problem;
import dev.shortlist.Remedy;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.definition.Campaigns;
import dev.shortlist.catalog.Definitions;
import dev.shortlist.catalog.Ref;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.registry.Models;
import dev.shortlist.registry.NoModel;
import dev.shortlist.run.RunRequest;
import dev.shortlist.run.store.RunSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the campaigns and segments that use a model, and checks that a version can score those segments. */
record ModelUsers(ScoringEngine engine, Campaigns campaigns) {
    /** A run that would follow from moving an alias. */
    private record Trial(String alias, RunSpec spec) {
        /** Returns the same run with no model, which fails only if the segment itself is at fault. */
        RunSpec bare() {
            return spec.withSha256(NoModel.SHA256).withClassLabel(null).withOutput(null);
        }
    }

    /** Returns the campaigns that name a model in one of these ways, such as {@code bakery} or {@code bakery@champion}. */
    List<Definitions.Entry<Campaign>> campaignsNaming(Set<String> references) {
        return campaigns.definitions().list().stream()
                .filter(campaign -> campaign.definition().models().stream().anyMatch(references::contains))
                .toList();
    }

    /** Returns the segments that an alias scores: those of the campaigns that name the alias, and for the champion, also those with a published run of the model. */
    List<String> segmentsOf(String model, String alias) {
        boolean champion = alias.equals(Models.CHAMPION);
        Set<String> references = champion ? Set.of(model, model + "@" + alias) : Set.of(model + "@" + alias);
        Stream<String> planned =
                campaignsNaming(references).stream().map(campaign -> RunService.segmentOf(campaign.definition()));
        Stream<String> scored = !champion
                ? Stream.empty()
                : engine.runs().publishedOf(Ref.model(model)).stream()
                        .filter(run -> !run.spec().trial())
                        .flatMap(run -> Stream.ofNullable(run.spec().segmentName()));
        return Stream.concat(planned, scored)
                .distinct()
                .filter(engine.segments().names()::contains)
                .sorted()
                .toList();
    }

    /**
     * Rehearses a change, and throws if it would point an alias of an existing model at a version that cannot score the alias's segments.
     * The sources are opened after the rehearsal's transaction has ended, because opening one can take seconds.
     *
     * @return by model, a note that names the segments which no model could score now, and which were therefore not checked
     */
    Map<String, String> requireFitAfter(Runnable change) {
        List<Trial> trials = engine.catalog().rehearse(handle -> {
            Map<String, Map<String, Integer>> before =
                    Maps.toMap(engine.models().names(), engine.models()::aliases);
            change.run();
            return before.entrySet().stream()
                    .flatMap(model -> trialsOf(model.getKey(), model.getValue()))
                    .toList();
        });
        List<Message> problems = new ArrayList<>();
        Map<String, String> notes = new HashMap<>();
        for (Trial trial : trials) {
            RunSpec spec = trial.spec;
            List<Problem> found = engine.runner().problemsOf(spec);
            if (!found.isEmpty() && !engine.runner().problemsOf(trial.bare()).isEmpty()) {
                notes.merge(
                        spec.modelName(),
                        spec.modelTitle() + " was not checked against " + spec.rowsTitle()
                                + ", which no model could score now.",
                        (first, next) -> first + " " + next);
            } else {
                String refusal = spec.modelTitle() + " cannot become " + trial.alias + ", because it cannot score "
                        + spec.rowsTitle() + ". ";
                found.forEach(problem -> problems.add(Message.of(refusal).then(problem.message())));
            }
        }
        if (!problems.isEmpty()) {
            problems.add(Message.of("Nothing has changed. To move the alias all the same, ", Remedy.flag("confirm")));
            throw ShortlistException.of(ShortlistException.Code.CONFLICT, problems, null);
        }
        return notes;
    }

    private Stream<Trial> trialsOf(String model, Map<String, Integer> aliasesBefore) {
        return Sets.difference(engine.models().aliases(model).entrySet(), aliasesBefore.entrySet()).stream()
                .map(Map.Entry::getKey)
                .flatMap(alias -> segmentsOf(model, alias).stream()
                        .map(segment -> new Trial(
                                alias,
                                engine.resolve(RunRequest.of(segment, model + "@" + alias, RunSpec.Options.DEFAULT)))));
    }
}
