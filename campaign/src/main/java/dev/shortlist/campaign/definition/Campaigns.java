package dev.shortlist.campaign.definition;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import dev.shortlist.FieldPath;
import dev.shortlist.Message;
import dev.shortlist.Names;
import dev.shortlist.Problems;
import dev.shortlist.Remedy;
import dev.shortlist.ShortlistException;
import dev.shortlist.catalog.Definitions;
import dev.shortlist.catalog.Ref;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.model.Columns;
import dev.shortlist.model.RankBy;
import dev.shortlist.run.RunRequest;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.RunSpec;
import dev.shortlist.segment.Filter;
import dev.shortlist.segment.SegmentDefinition;
import dev.shortlist.source.SourceDefinition;
import dev.shortlist.source.jdbc.TableDestination;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stores a workspace's campaigns and settings, and finds the runs that a campaign would select from now. */
public final class Campaigns {
    /** The name under which the one set of settings is stored. */
    public static final String SETTINGS = "workspace";

    private final ScoringEngine engine;
    private final LongFunction<Ref> releases;
    private final Supplier<List<String>> releasedCampaigns;
    private final Definitions<Campaign> definitions;
    private final Definitions<Settings> settings;

    /**
     * @param releases looks up a release by its number, and throws if there is no such release
     * @param releasedCampaigns the names of the campaigns that have releases, including campaigns that have since been removed
     */
    public Campaigns(ScoringEngine engine, LongFunction<Ref> releases, Supplier<List<String>> releasedCampaigns) {
        this.releasedCampaigns = releasedCampaigns;
        this.releases = releases;
        this.engine = engine;
        definitions =
                new Definitions<>(engine.catalog(), "campaign", Campaign.class, (name, campaign) -> needs(campaign));
        settings = new Definitions<>(engine.catalog(), "settings", Settings.class, (name, all) -> needs(all));
    }

    public Definitions<Campaign> definitions() {
        return definitions;
    }

    public Optional<Campaign> find(String name) {
        return definitions.findDefinition(name);
    }

    public Definitions<Settings> settingsDefinitions() {
        return settings;
    }

    public Settings settings() {
        return settings.findDefinition(SETTINGS).orElse(Settings.NONE);
    }

    /** Returns the names of the workspace's current sources, segments, models and campaigns, and its time zone. */
    public KnownNames knownNames() {
        return new KnownNames(
                engine.sources().definitions().names(),
                engine.segments().names(),
                engine.models().names(),
                Stream.concat(definitions.names().stream(), releasedCampaigns.get().stream())
                        .distinct()
                        .toList(),
                engine.catalog().zone().map(ZoneId::getId).orElse("UTC"));
    }

    /** Returns the campaign's fixed run, or else each model version's latest run on the segment and source as they are defined now. */
    public CampaignRuns runsOf(Campaign campaign) {
        if (campaign.runChoice() instanceof RunChoice.Fixed fixed) {
            Run run = engine.runs().get(fixed.run());
            run.requireScores();
            return new CampaignRuns(run, Map.of());
        }
        String segment = ((RunChoice.OfSegment) campaign.runChoice()).segment();
        if (!campaign.hasModel()) {
            return new CampaignRuns(
                    latestRun(segment, null)
                            .orElseThrow(
                                    () -> ShortlistException.conflict(
                                            "Segment " + segment
                                                    + " has not been read since it or its source was last changed. Preview the campaign again.")),
                    Map.of());
        }
        Map<String, Run> byModel = new LinkedHashMap<>();
        Map<String, String> missing = new LinkedHashMap<>();
        for (String model : campaign.models()) {
            latestRun(segment, model)
                    .ifPresentOrElse(
                            run -> byModel.put(model, run),
                            () -> missing.put(engine.models().resolve(model).toString(), model));
        }
        if (!missing.isEmpty()) {
            throw ShortlistException.conflict(Message.of("There is no published run of segment " + segment
                            + ", as it, its source and the time zone are defined now, with "
                            + Names.list(missing.keySet())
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

    /**
     * Returns the latest published run of a segment and a model, as they are defined now. A trial does not count.
     *
     * @param model null for a run with no model
     */
    public Optional<Run> latestRun(String segment, @Nullable String model) {
        RunSpec wanted = engine.resolve(RunRequest.of(segment, model, RunSpec.Options.DEFAULT));
        return engine.runs()
                .latest(
                        segment,
                        run -> run.spec().withOptions(RunSpec.Options.DEFAULT).equals(wanted));
    }

    /** Refuses a campaign that groups by a column which its run will not have. */
    public void requireKeptColumns(Campaign campaign) {
        if (campaign.onePer() == null && campaign.cut().per() == null) {
            return;
        }
        Set<String> kept = new LinkedHashSet<>();
        if (campaign.runChoice() instanceof RunChoice.OfSegment latest) {
            for (String name : keyAndKept(latest.segment())) {
                kept.add(name);
                kept.add(name.replaceFirst("^" + Pattern.quote(SegmentDefinition.OUTPUT_PREFIX), ""));
            }
            kept.addAll(campaign.hasModel() ? List.of("score", "rank") : List.of());
        } else {
            runsOf(campaign).lead().scores(engine.folder()).rows().fields().forEach(field -> kept.add(field.name()));
        }
        Problems problems = new Problems();
        BiConsumer<String, @Nullable String> check = (key, column) -> problems.check(() -> {
            if (column != null && Names.matches(column, kept).isEmpty()) {
                throw ShortlistException.invalid("There is no kept column " + Names.quote(column) + ". "
                                + Names.hint(column, kept) + " Or add it to keep in "
                                + (campaign.runChoice() instanceof RunChoice.OfSegment latest
                                        ? "segment " + latest.segment()
                                        : "the segment")
                                + ", and score again.")
                        .at(FieldPath.DOCUMENT.at(key), key + ": ");
            }
        });
        check.accept("one_per", campaign.onePer());
        check.accept("per", campaign.cut().per());
        problems.throwIfAny();
    }

    private List<Ref> needs(Campaign campaign) {
        requireKeptColumns(campaign);
        List<Ref> refs = new ArrayList<>();
        if (campaign.runChoice() instanceof RunChoice.OfSegment latest) {
            refs.add(Ref.segment(engine.segments().entry(latest.segment()).name()));
            campaign.models()
                    .forEach(model ->
                            refs.add(Ref.model(engine.models().resolve(model).name())));
            campaign.offers().forEach((name, offer) -> {
                requireHighestFirst(name, engine.models().resolve(offer.model()).rankBy(), offer.model());
                requireKept(name, offer, latest.segment());
            });
            campaign.layouts().forEach(layout -> requireOwnColumns(layout, campaign, latest.segment()));
        } else {
            refs.add(Ref.run(runsOf(campaign).lead().id()));
        }
        needs(campaign.allExclusions()).forEach(refs::add);
        for (Layout layout : campaign.layouts()) {
            layout.lookups().forEach(this::requireOffered);
            layout.sources().forEach(refs::add);
        }
        Stream.ofNullable(campaign.schedule())
                .flatMap(Schedule::tables)
                .map(table -> Ref.source(requireNonNull(
                        TableDestination.sourceOf(table, engine.sources()).name())))
                .forEach(refs::add);
        return refs;
    }

    private List<Ref> needs(Settings all) {
        Definitions<SourceDefinition> sources = engine.sources().definitions();
        Stream<Ref> pastContacts = all.pastContacts().stream()
                .map(past -> Ref.source(sources.entry(past.source()).name()));
        return Stream.concat(pastContacts, needs(all.exclude())).toList();
    }

    private Stream<Ref> needs(List<Exclusion> exclusions) {
        return Stream.concat(
                Exclusion.segmentsOf(exclusions)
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

    /** Refuses to fill export columns from a source if it has no key, or if the source's {@code columns} setting leaves out a requested column. */
    private void requireOffered(String name, List<String> columns) {
        SourceDefinition source = engine.sources().definitions().get(name);
        List<String> offered = source.columns();
        if (source.key() == null) {
            throw ShortlistException.invalid(
                    "The layout looks customers up in source " + name + ", which has no key. Set its key.");
        }
        if (offered != null) {
            List<String> usable = Stream.concat(Stream.of(source.key()), offered.stream())
                    .distinct()
                    .toList();
            columns.forEach(column -> Columns.find("source " + name, column, usable));
        }
    }

    private void requireOwnColumns(Layout layout, Campaign campaign, String segment) {
        List<String> own = Stream.concat(keyAndKept(segment).stream(), campaign.addedColumns().stream())
                .distinct()
                .toList();
        Problems problems = new Problems();
        layout.checkOwnColumns(own, problems);
        problems.throwIfAny();
    }

    private List<String> keyAndKept(String segment) {
        SegmentDefinition definition = engine.segments().get(segment);
        String key = engine.sources().definitions().get(definition.source()).key();
        return Stream.concat(Stream.of(requireNonNullElse(key, "row")), definition.keep().stream())
                .toList();
    }

    private void requireKept(String name, Offer offer, String segment) {
        List<String> kept = keyAndKept(segment);
        for (String column : Filter.parse(offer.value()).columnNames()) {
            if (Names.matches(column, kept).isEmpty()) {
                throw ShortlistException.invalid("The value of offer " + name + " uses " + Names.quote(column)
                        + ", which segment " + segment + " does not keep. " + Names.hint(column, kept)
                        + " Or add it to the segment's keep. Leave the score out:"
                        + " Shortlist multiplies the value by the score.");
            }
        }
    }

    public Optional<Schedule> scheduleOf(String campaign) {
        return find(campaign).map(Campaign::schedule);
    }
}
