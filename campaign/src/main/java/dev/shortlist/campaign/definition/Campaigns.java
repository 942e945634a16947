package dev.shortlist.campaign.definition;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.shortlist.Message;
import dev.shortlist.Names;
import dev.shortlist.Remedy;
import dev.shortlist.ShortlistException;
import dev.shortlist.catalog.Definitions;
import dev.shortlist.catalog.Ref;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.model.RankBy;
import dev.shortlist.run.RunRequest;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.RunSpec;
import dev.shortlist.segment.Filter;
import dev.shortlist.segment.SegmentDefinition;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/** The campaigns and settings of a workspace, and the run that each campaign means now. */
public final class Campaigns {
    /** The name under which the one set of settings is stored. */
    public static final String SETTINGS = "workspace";

    private final ScoringEngine engine;
    private final LongFunction<Ref> releases;
    private final Definitions<Campaign> definitions;
    private final Definitions<Settings> settings;

    /** @param releases the release of a number; it throws if there is none */
    public Campaigns(ScoringEngine engine, LongFunction<Ref> releases) {
        this.releases = releases;
        this.engine = engine;
        definitions =
                new Definitions<>(engine.catalog(), "campaign", Campaign.class, (name, campaign) -> needs(campaign));
        settings = new Definitions<>(
                engine.catalog(),
                "settings",
                Settings.class,
                (name, all) -> Stream.concat(
                                all.pastContacts().stream()
                                        .map(past -> Ref.source(engine.sources()
                                                .definitions()
                                                .entry(past.source())
                                                .name())),
                                needs(all.exclude()))
                        .toList());
    }

    public Definitions<Campaign> definitions() {
        return definitions;
    }

    public Definitions<Settings> settingsDefinitions() {
        return settings;
    }

    public Settings settings() {
        return settings.find(SETTINGS).map(Definitions.Entry::definition).orElse(Settings.NONE);
    }

    /** Its own run; or else the last to read its segment and source as they are defined now, with each of its model versions. */
    public CampaignRuns runsOf(Campaign campaign) {
        if (campaign.runChoice() instanceof RunChoice.Fixed fixed) {
            Run run = engine.runs().get(fixed.run());
            run.published();
            return new CampaignRuns(run, Map.of());
        }
        String segment = ((RunChoice.OfSegment) campaign.runChoice()).segment();
        Map<String, Run> byModel = new LinkedHashMap<>();
        Map<String, String> missing = new LinkedHashMap<>();
        for (String model : modelsOf(campaign)) {
            RunSpec wanted = engine.resolve(RunRequest.of(segment, model, RunSpec.Options.DEFAULT));
            engine.runs()
                    .latest(
                            segment,
                            run -> run.spec().with(RunSpec.Options.DEFAULT).equals(wanted))
                    .ifPresentOrElse(run -> byModel.put(model, run), () -> missing.put(wanted.modelTitle(), model));
        }
        if (!missing.isEmpty()) {
            throw ShortlistException.conflict(Message.of("There is no published run of segment " + segment
                            + ", as it and its source are defined now, with " + Names.list(missing.keySet())
                            + "; a trial does not count. Make one: ")
                    .then(Remedy.score(segment, missing.values())));
        }
        campaign.offers()
                .forEach((name, offer) -> requireHighestFirst(
                        name, requireNonNull(byModel.get(offer.model())).spec().rankBy(), offer.model()));
        return campaign.offers().isEmpty()
                ? new CampaignRuns(byModel.values().iterator().next(), Map.of())
                : CampaignRuns.of(new LinkedHashMap<>(
                        Maps.transformValues(campaign.offers(), offer -> requireNonNull(byModel.get(offer.model())))));
    }

    private static List<String> modelsOf(Campaign campaign) {
        return campaign.runChoice() instanceof RunChoice.Latest latest
                ? List.of(latest.model())
                : campaign.offers().values().stream().map(Offer::model).toList();
    }

    private List<Ref> needs(Campaign campaign) {
        List<Ref> refs = new ArrayList<>();
        if (campaign.runChoice() instanceof RunChoice.OfSegment latest) {
            refs.add(Ref.segment(engine.segments().entry(latest.segment()).name()));
            modelsOf(campaign)
                    .forEach(model ->
                            refs.add(Ref.model(engine.models().resolve(model).name())));
            campaign.offers().forEach((name, offer) -> {
                requireHighestFirst(name, engine.models().resolve(offer.model()).rankBy(), offer.model());
                requireKept(name, offer, latest.segment());
            });
        } else {
            refs.add(Ref.run(runsOf(campaign).lead().id()));
        }
        needs(campaign.allExclusions()).forEach(refs::add);
        return refs;
    }

    private Stream<Ref> needs(List<Exclusion> exclusions) {
        return Stream.concat(
                exclusions.stream()
                        .map(Exclusion::segment)
                        .filter(Objects::nonNull)
                        .map(name -> Ref.segment(engine.segments().entry(name).name())),
                exclusions.stream()
                        .map(Exclusion::release)
                        .filter(Objects::nonNull)
                        .map(id -> releases.apply(id)));
    }

    private static void requireHighestFirst(String offer, RankBy rankBy, String model) {
        if (rankBy.ascending()) {
            throw ShortlistException.invalid("Offer " + offer + " cannot use model " + model
                    + ", whose lowest score is the best: score times value needs a probability or an uplift. Use a formula, such as 1 - "
                    + (model.matches("\\w+") ? model : "`" + model + "`") + ".");
        }
    }

    private void requireKept(String name, Offer offer, String segment) {
        SegmentDefinition definition = engine.segments().get(segment);
        List<String> kept = Stream.concat(
                        definition.keep().stream(),
                        Stream.ofNullable(engine.sources()
                                .definitions()
                                .get(definition.source())
                                .key()))
                .toList();
        for (String column : Filter.parse(offer.value()).columnNames()) {
            if (Names.matches(column, kept).isEmpty()) {
                throw ShortlistException.invalid("The value of offer " + name + " uses " + Names.quote(column)
                        + ", which segment " + segment + " does not keep. " + Names.hint(column, kept)
                        + " Or add it to the segment's keep. The score is multiplied in for you.");
            }
        }
    }
}
