package dev.shortlist.campaign.definition;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.collect.Lists;
import dev.shortlist.Names;
import dev.shortlist.catalog.Ref;
import dev.shortlist.json.Fields;
import dev.shortlist.run.rank.Portion;
import dev.shortlist.text.Ages;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rules that turn a run into an audience. It is stored as one flat document, as users write it.
 *
 * @param cells by test cell (a variant of the message), its percentage of the selected customers who are not controls
 */
public record Campaign(
        @JsonUnwrapped RunChoice runChoice,
        @JsonProperty("channel") @Nullable Channel channel,
        @JsonProperty("exclude") List<Exclusion> exclude,

        @JsonProperty("contact_cap") @ContactCap.OneOrSeveral
        List<ContactCap> contactCaps,

        @JsonProperty("one_per") @Nullable String onePer,
        @JsonUnwrapped CutLimits cut,
        @JsonProperty("control") @Nullable Portion control,
        @JsonProperty("cells") Map<String, Portion> cells,
        @JsonProperty("max_age") String maxAge,
        @JsonProperty("layout") @Nullable Layout layout,
        @JsonProperty("schedule") @Nullable Schedule schedule) {

    /** The name that the control group has among the test cells: customers who are selected but not contacted. */
    public static final String CONTROL = "control";

    private static final int MAX_CELLS = 26;
    private static final String DEFAULT_MAX_AGE = "7d";

    /** Returns default rules for a new campaign: select the top 30%, and make 10% of the selected customers controls. */
    public static Campaign suggested(RunChoice runs) {
        CutLimits cut = new CutLimits(List.of(Portion.parse("30%")), null, null, null, null, null, "break");
        return new Campaign(
                runs,
                null,
                List.of(),
                List.of(),
                null,
                cut,
                Portion.parse("10%"),
                Map.of(),
                DEFAULT_MAX_AGE,
                null,
                null);
    }

    /** @param base the directory against which relative paths are resolved */
    public static Campaign read(Fields fields, KnownNames known, Path base) {
        Map<String, Portion> cells = new LinkedHashMap<>();
        fields.textsByName("cells")
                .forEach((name, share) -> fields.attempt(
                        "cells", () -> cells.put(new Ref("cell", name).checked().name(), Amounts.percentage(share))));
        Campaign campaign = new Campaign(
                RunChoice.read(fields, known),
                Channel.read(fields),
                Exclusion.readAll(fields, known),
                ContactCap.readAll(fields),
                fields.text("one_per"),
                CutLimits.read(fields),
                fields.parsed("control", Amounts::percentage),
                cells,
                requireNonNullElse(fields.checked("max_age", Ages::parse), DEFAULT_MAX_AGE),
                fields.object("layout", layout -> Layout.read(layout, known)),
                fields.object("schedule", schedule -> Schedule.read(schedule, base, known.zone())));
        campaign.checkCells(fields);
        campaign.checkOffers(fields);
        FileGroup.check(campaign, fields);
        if (campaign.schedule != null && campaign.schedule.writesOneTable() && FileGroup.keepsOffersApart(campaign)) {
            fields.problem(
                    "schedule",
                    "each offer has a file of its own, so the list cannot be one table. Give out a folder, or a name that ends in .csv or .xlsx.");
        }
        if (campaign.schedule != null && campaign.runChoice instanceof RunChoice.Fixed) {
            fields.problem("schedule", "a schedule scores afresh each time, so it needs a segment and not a run.");
        }
        if (campaign.schedule != null
                && campaign.schedule.scoresTable() != null
                && campaign.runChoice instanceof RunChoice.OfSegment
                && campaign.models().size() != 1) {
            fields.problem(
                    "schedule",
                    "scores_table takes the scores of one model, and "
                            + (campaign.hasModel() ? "the offers use several" : "the campaign has none")
                            + ". Leave scores_table out.");
        }
        return campaign;
    }

    private void checkCells(Fields fields) {
        BigDecimal shares = cells.values().stream().map(Portion::amount).reduce(BigDecimal.ZERO, BigDecimal::add);
        if (cells.size() > MAX_CELLS || cells.keySet().stream().anyMatch(CONTROL::equalsIgnoreCase)) {
            fields.problem(
                    "cells",
                    "there can be up to " + MAX_CELLS
                            + " cells, and none named control: set the control group with the key control.");
        } else if (!cells.isEmpty()
                && cells.size() == fields.nodes("cells").size()
                && shares.compareTo(BigDecimal.valueOf(100)) != 0) {
            fields.problem("cells", "the cells add up to " + shares.toPlainString() + "%. Make it 100%.");
        }
    }

    private void checkOffers(Fields fields) {
        if (!offers().isEmpty() && control != null && control.amount().intValue() == 100) {
            fields.problem("control", "a control of 100% would leave nobody to get an offer.");
        }
        offers().forEach((name, offer) -> {
            if (cut.budget() != null && offer.cost() == null) {
                fields.problem(
                        "offers",
                        "with a budget, offer " + Names.shorten(name) + " needs a cost. Write 0 if it is free.");
            }
        });
    }

    /** Returns the offers by name, in their written order. The map is empty for a campaign that just selects the top customers of one model. */
    public Map<String, Offer> offers() {
        return runChoice instanceof RunChoice.Offers several ? several.offers() : Map.of();
    }

    /**
     * Returns the channel by which an offer goes out, or null if neither the offer nor the campaign names one.
     *
     * @param offer null in a campaign without offers
     */
    public @Nullable Channel channelOf(@Nullable String offer) {
        Offer own = offer == null ? null : offers().get(offer);
        return own == null || own.channel() == null ? channel : own.channel();
    }

    /** Returns whether a rule for this channel applies to at least one of the campaign's offers, or to a campaign without offers. */
    public boolean mayUse(@Nullable Channel ruleChannel) {
        return variants().stream().anyMatch(variant -> Channel.overlap(ruleChannel, channelOf(variant.offer())));
    }

    /**
     * Returns a test of whether a workspace's or campaign's rule for some channel is applied to {@code offer} separately, or with a null {@code offer}, to the whole campaign.
     * For example, an e-mail rule is applied to the whole campaign if all offers go by e-mail. If one offer goes by post, the rule is applied to each e-mail offer separately.
     */
    public Predicate<@Nullable Channel> scopeOf(@Nullable String offer) {
        return ruleChannel -> {
            boolean coversAll =
                    variants().stream().allMatch(variant -> Channel.overlap(ruleChannel, channelOf(variant.offer())));
            return offer == null ? coversAll : !coversAll && Channel.overlap(ruleChannel, channelOf(offer));
        };
    }

    /**
     * Returns the exclusions to apply to the whole campaign if {@code offer} is null, and otherwise the further exclusions of that offer.
     *
     * @param shared the exclusions of the workspace and the campaign
     * @param own the offer's own exclusions
     */
    public List<Exclusion> exclusionsOf(@Nullable String offer, List<Exclusion> shared, List<Exclusion> own) {
        return Stream.concat(
                        shared.stream().filter(rule -> scopeOf(offer).test(rule.channel())),
                        own.stream().filter(rule -> Channel.overlap(rule.channel(), channelOf(offer))))
                .toList();
    }

    /** Returns the campaign's own exclusions, followed by the exclusions of its offers. */
    public List<Exclusion> allExclusions() {
        return Stream.concat(exclude.stream(), offers().values().stream().flatMap(offer -> offer.exclude().stream()))
                .toList();
    }

    /** Returns the names of the test cells (variants of the message) other than the control. A campaign that defines no cells has one, named "treated". */
    public List<String> cellNames() {
        return cells.isEmpty() ? List.of("treated") : List.copyOf(cells.keySet());
    }

    /** Returns every combination of an offer and a test cell (a variant of the message). */
    public List<Variant> variants() {
        return cellNames().stream()
                .flatMap(cell -> offers().isEmpty()
                        ? Stream.of(new Variant(null, cell))
                        : offers().keySet().stream().map(offer -> new Variant(offer, cell)))
                .toList();
    }

    /** Returns the exported files grouped by layout, or an empty list if neither the campaign nor an offer has a layout. */
    public List<FileGroup> fileGroups() {
        return FileGroup.allOf(this);
    }

    /** Returns the layouts that the exported files use. */
    public List<Layout> layouts() {
        return Lists.transform(fileGroups(), FileGroup::layout);
    }

    /** Returns false if the campaign takes everyone eligible in a segment, or a random sample of them, with no scores. */
    public boolean hasModel() {
        return !(runChoice instanceof RunChoice.Unscored);
    }

    /** Returns the columns that the campaign's list has between the key and the kept columns. The cell is always the last. */
    public List<String> addedColumns() {
        return !hasModel()
                ? List.of("cell")
                : offers().isEmpty() ? List.of("score", "rank", "cell") : List.of("score", "rank", "offer", "cell");
    }

    /** Returns the models whose latest runs the campaign needs. The list is empty if the campaign names a fixed run, or has no model. */
    public List<String> models() {
        return runChoice instanceof RunChoice.Latest latest
                ? List.of(latest.model())
                : offers().values().stream().map(Offer::model).distinct().toList();
    }

    /** Returns the cost of one contact with this offer, or null if a campaign without offers sets no cost. */
    public @Nullable BigDecimal costOf(@Nullable String offer) {
        return offers().isEmpty()
                ? cut.costPerContact()
                : requireNonNull(offers().get(offer)).costOrZero();
    }

    /** Returns the campaign without its schedule, which has no effect on who is selected. */
    public Campaign withoutSchedule() {
        return with(null);
    }

    public Campaign with(@Nullable Schedule other) {
        return new Campaign(
                runChoice, channel, exclude, contactCaps, onePer, cut, control, cells, maxAge, layout, other);
    }

    /** Returns the size of the control group for this number of selected customers. */
    public long controlsAmong(long selected) {
        return control == null ? 0 : control.of(selected);
    }
}
