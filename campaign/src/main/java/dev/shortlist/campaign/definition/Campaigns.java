package dev.shortlist.campaign.definition;

import dev.shortlist.Message;
import dev.shortlist.Remedy;
import dev.shortlist.ShortlistException;
import dev.shortlist.catalog.Definitions;
import dev.shortlist.catalog.Ref;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.run.RunRequest;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.RunSpec;
import java.util.ArrayList;
import java.util.List;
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
        definitions = new Definitions<>(
                engine.workspace().catalog(), "campaign", Campaign.class, (name, campaign) -> needs(campaign));
        settings = new Definitions<>(
                engine.workspace().catalog(),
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

    /** Its own run; or else the last to read its segment and source as they are defined now, with its model version. */
    public Run runOf(Campaign campaign) {
        if (campaign.runChoice() instanceof RunChoice.Fixed fixed) {
            Run run = engine.runs().get(fixed.run());
            run.published();
            return run;
        }
        RunChoice.Latest latest = (RunChoice.Latest) campaign.runChoice();
        String segment = latest.segment();
        RunSpec wanted = engine.resolve(RunRequest.of(segment, latest.model(), RunSpec.Options.DEFAULT));
        return engine.runs()
                .latest(segment, run -> run.spec().with(RunSpec.Options.DEFAULT).equals(wanted))
                .orElseThrow(() -> ShortlistException.conflict(Message.of("There is no published run of segment "
                                + segment + ", as it and its source are defined now, with " + wanted.modelTitle()
                                + "; a trial does not count. Make one: ")
                        .then(Remedy.score(segment, latest.model()))));
    }

    private List<Ref> needs(Campaign campaign) {
        List<Ref> refs = new ArrayList<>();
        if (campaign.runChoice() instanceof RunChoice.Latest latest) {
            refs.add(Ref.segment(engine.segments().entry(latest.segment()).name()));
            refs.add(Ref.model(engine.models().resolve(latest.model()).name()));
        } else {
            refs.add(Ref.run(runOf(campaign).id()));
        }
        needs(campaign.exclude()).forEach(refs::add);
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
}
