package dev.shortlist.campaign.history;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.definition.Campaigns;
import dev.shortlist.campaign.definition.Exclusion;
import dev.shortlist.campaign.definition.FileGroup;
import dev.shortlist.campaign.definition.Offer;
import dev.shortlist.campaign.definition.Settings;
import dev.shortlist.campaign.ledger.LedgerEntry;
import dev.shortlist.campaign.ledger.ReleaseState;
import dev.shortlist.catalog.Ref;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.export.Export;
import dev.shortlist.run.rank.Scores;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.StoredRows;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A campaign's audience, frozen for a send date.
 *
 * @param entry the release's state and exports, as the rules for state changes need them
 * @param approval null if the release needs no approval
 * @param exports the exports that have been delivered or are being written, the oldest first
 */
@RecordBuilder
public record Release(
        LedgerEntry entry,
        String entity,
        @Nullable Approval approval,
        List<Export> exports,
        List<Withholding> withholdings,
        List<Bounces> bounces,
        Frozen frozen)
        implements ReleaseBuilder.With {
    /** The column of a list, and of the contact history, that holds the customer's test cell (a variant of the message). */
    public static final String CELL = "cell";

    /** The column of a list that holds the offer. */
    public static final String OFFER = "offer";

    /**
     * The release's decisions, and the rules and run that they came from.
     *
     * @param settings the workspace's settings at the time, with the share and the salt that decided the holdout
     * @param directory the folder of the release's files
     * @param selected the decisions on everyone who was selected, controls included; they are the contact history
     * @param others the decisions on the rest of the run, which are deleted when the release is pruned
     * @param checksum the SHA-256 of the audience as CSV
     * @param guardedCells how many cells of that CSV are escaped so that a spreadsheet does not run them as formulas; null if version 0.1.0
     *     made the release
     * @param rescued with offers, the candidates whom only another run than {@code run} scored
     * @param seeds null if the layout has no seed addresses (the sender's own staff), or if the release was made before catalog V8
     * @param offerSeeds by offer, the seed addresses of each offer that has a layout of its own with seeds
     * @param erased how many erased customers would otherwise still be on the list
     */
    @RecordBuilder
    public record Frozen(
            @JsonProperty("campaign") Campaign campaign,
            @JsonProperty("settings") Settings settings,
            @JsonProperty("run") long run,
            @JsonProperty("model") @Nullable String model,
            @JsonProperty("model_version") @Nullable Integer modelVersion,
            @JsonProperty("waterfall") Waterfall waterfall,
            @JsonProperty("directory") String directory,
            @JsonProperty("selected") DecisionTable selected,
            @JsonProperty("others") DecisionTable others,
            @JsonProperty("checksum") String checksum,
            @JsonProperty("guarded_cells") @Nullable Long guardedCells,

            @JsonProperty("rescued") @JsonSetter(nulls = Nulls.AS_EMPTY)
            List<StoredRows.Part> rescued,

            @JsonProperty("seeds") @Nullable StoredRows seeds,

            @JsonProperty("offer_seeds") @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
            Map<String, StoredRows> offerSeeds,

            @JsonProperty("erased") long erased)
            implements ReleaseFrozenBuilder.With {
        /** The release's files that pruning deletes: all that the contact history does not need. */
        Stream<String> filesToPrune() {
            return Streams.concat(
                            others.rows().parts().stream(),
                            rescued.stream(),
                            allSeeds().flatMap(rows -> rows.parts().stream()))
                    .map(StoredRows.Part::file);
        }

        /** Returns the seed addresses that are stored for the exported files of one layout, or null if none are. */
        public @Nullable StoredRows seedsOf(FileGroup group) {
            return group.owner() == null ? seeds : offerSeeds.get(group.owner());
        }

        public Frozen withSeedsOf(FileGroup group, StoredRows rows) {
            return group.owner() == null
                    ? withSeeds(rows)
                    : withOfferSeeds(ImmutableMap.<String, StoredRows>builder()
                            .putAll(offerSeeds)
                            .put(group.owner(), rows)
                            .buildKeepingLast());
        }

        Stream<StoredRows> allSeeds() {
            return Stream.concat(Stream.ofNullable(seeds), offerSeeds.values().stream());
        }

        /** Returns the id of every run that the release selected from. */
        public List<Long> runs() {
            return Stream.concat(
                            Stream.of(run),
                            Stream.ofNullable(waterfall.plan())
                                    .flatMap(plan -> plan.offers().values().stream())
                                    .map(OfferPlan.OfferTotals::run))
                    .distinct()
                    .toList();
        }

        /** Returns whether version 0.1.0 made the release. That version drew the same controls every week, and escaped more CSV values against spreadsheet formulas. */
        public boolean isOfFirstVersion() {
            return guardedCells == null;
        }
    }

    /** Returns a draft release that is not in the catalog, and whose id is 0. */
    public static Release unstored(String campaign, LocalDate date, String entity, Instant now, Frozen frozen) {
        LedgerEntry entry =
                new LedgerEntry(0, campaign, date, 1, ReleaseState.READY, null, false, now, null, 0, false, List.of());
        return new Release(entry, entity, null, List.of(), List.of(), List.of(), frozen);
    }

    public long id() {
        return entry.id();
    }

    public String campaign() {
        return entry.campaign();
    }

    public LocalDate date() {
        return entry.date();
    }

    public ReleaseState state() {
        return entry.state();
    }

    public boolean pruned() {
        return entry.pruned();
    }

    public Ref ref() {
        return ref(id());
    }

    public static Ref ref(long id) {
        return new Ref("release", Long.toString(id));
    }

    /** Returns the release's last export to a file or a table. Downloads do not count. */
    public Optional<Export> lastWritten() {
        return Streams.findLast(exports.stream().filter(export -> export.facts().destination() != null));
    }

    /** Returns the time of the release's first export, or null if it has never been exported. */
    public @Nullable Instant exportedAt() {
        return exports.isEmpty() ? null : exports.get(0).at();
    }

    /** Returns the release's state as the {@code status} field of REST and {@code --json} shows it. */
    public String status() {
        return switch (state()) {
            case READY, EXPORTED -> "succeeded";
            case SUPERSEDED -> ReleaseState.CANCELLED.toString();
            case PENDING, REJECTED, CANCELLED -> state().toString();
        };
    }

    /** Returns the fields shared by every decision that is added to the release later, such as an opt-out found at export, or a bounce. */
    public DecisionFileWriter.Subject subject() {
        return new DecisionFileWriter.Subject(frozen.selected.key(), frozen.run, campaign(), date());
    }

    /** Returns how many customers were selected to be contacted, which leaves out the controls. */
    public long count() {
        return frozen.waterfall.selected() - frozen.waterfall.control();
    }

    /**
     * Returns the consent rules that an export tests: the rules that the release was made with, and any added since. The
     * channels are those that the release was made with.
     *
     * @param offer null for the rules that cover all recipients; otherwise an offer, for the further rules of its recipients
     */
    public List<Exclusion> consentsOf(@Nullable String offer, Campaigns campaigns) {
        List<Exclusion> now = campaigns.find(campaign()).map(Campaign::exclude).orElse(List.of());
        List<Exclusion> shared = Stream.of(
                        campaigns.settings().exclude(), frozen.settings.exclusionsOf(frozen.campaign), now)
                .flatMap(List::stream)
                .toList();
        return frozen
                .campaign
                .exclusionsOf(offer, shared, offer == null ? List.of() : ownExclusionsOf(offer, campaigns))
                .stream()
                .filter(Exclusion::consent)
                .distinct()
                .toList();
    }

    /** Returns one offer's own exclusions, old and new. If the campaign no longer has the offer, it may have been renamed, so the exclusions of every new offer apply. */
    private List<Exclusion> ownExclusionsOf(String offer, Campaigns campaigns) {
        Map<String, Offer> then = frozen.campaign.offers();
        Map<String, Offer> now =
                campaigns.find(campaign()).map(Campaign::offers).orElse(Map.of());
        Map<String, Offer> successors =
                Maps.filterKeys(now, name -> now.containsKey(offer) ? name.equals(offer) : !then.containsKey(name));
        return Stream.concat(Stream.ofNullable(then.get(offer)), successors.values().stream())
                .flatMap(own -> own.exclude().stream())
                .toList();
    }

    public List<Exclusion> allConsents(Campaigns campaigns) {
        return Stream.concat(
                        consentsOf(null, campaigns).stream(),
                        frozen.campaign.offers().keySet().stream()
                                .flatMap(offer -> consentsOf(offer, campaigns).stream()))
                .toList();
    }

    /** Returns the customers that the release chose among, with the columns that the run stored beside their scores. */
    public Scores candidates(ScoringEngine engine) {
        Scores ofRun = engine.runs().get(frozen.run).customers(engine.folder());
        return new Scores(engine.folder(), ofRun.rows().followedBy(frozen.rescued));
    }

    /** Returns the columns of a list whose campaign defines no export layout. {@code added} is from {@link Campaign#addedColumns}. */
    public static List<Field> fieldsOf(Scores scores, List<String> added) {
        List<Field> stored = scores.rows().fields();
        Map<String, Field> ofRun = Maps.uniqueIndex(stored.subList(Scores.SCORE, Scores.FIRST_KEPT), Field::name);
        return Streams.concat(
                        stored.stream().limit(1),
                        added.stream().map(name -> ofRun.getOrDefault(name, new Field(name, Field.Type.TEXT))),
                        stored.stream().skip(Scores.FIRST_KEPT))
                .toList();
    }

    /** Returns the names of the list's columns before any layout is applied. */
    public List<String> columns(ScoringEngine engine) {
        return Lists.transform(fieldsOf(candidates(engine), frozen.campaign.addedColumns()), Field::name);
    }

    /** Returns the current recipients, without the customers who have been left out at an export or have bounced. */
    public Recipients recipients() {
        return recipientsAfter(withholdings.size(), bounces.size());
    }

    /** Returns the customers who were in any export, or will be in the first. Each costs a contact, even if the message bounced. */
    public Recipients addressees() {
        return new Recipients(frozen.selected, neverExported());
    }

    /** Returns the decisions on the customers who were withheld before any export included them. */
    public List<DecisionTable> neverExported() {
        int batches = exports.isEmpty()
                ? withholdings.size()
                : contentsOf(exports.get(0)).withholdings();
        return recipientsAfter(batches, 0).leftOut();
    }

    /** Returns the customers that one export of this release included. */
    public Recipients recipientsOf(Export export) {
        return recipientsAfter(
                contentsOf(export).withholdings(), contentsOf(export).bounces());
    }

    public static Export.Sent contentsOf(Export export) {
        return (Export.Sent) export.facts().contents();
    }

    private Recipients recipientsAfter(int withheldBatches, int bouncedBatches) {
        return new Recipients(
                frozen.selected,
                Stream.concat(
                                withholdings.stream().limit(withheldBatches).map(Withholding::decisions),
                                bounces.stream().limit(bouncedBatches).map(Bounces::decisions))
                        .toList());
    }

    /** Returns a copy of the release with more customers left out of its exports. */
    public Release with(Withholding more) {
        return withWithholdings(
                Stream.concat(withholdings.stream(), Stream.of(more)).toList());
    }

    /** How many customers are on the list as it stands. */
    public long remaining() {
        return count()
                - withheld()
                - bounces.stream().mapToLong(Bounces::notWithheld).sum()
                - frozen.erased;
    }

    public long undelivered() {
        return bounces.stream().mapToLong(each -> each.decisions().count()).sum();
    }

    /** Returns whether no customer has been withheld or has bounced since {@code seen} was read. */
    public boolean hasSameRecipientsAs(Release seen) {
        return withholdings.size() == seen.withholdings.size() && bounces.size() == seen.bounces.size();
    }

    public long withheld() {
        return withholdings.stream().mapToLong(each -> each.decisions().count()).sum();
    }

    public SelectionSummary summary() {
        return new SelectionSummary(
                campaign(), date(), frozen.run, frozen.model, frozen.modelVersion, frozen.waterfall);
    }
}
