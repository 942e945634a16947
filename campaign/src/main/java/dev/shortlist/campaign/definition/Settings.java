package dev.shortlist.campaign.definition;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.shortlist.catalog.Ref;
import dev.shortlist.json.Fields;
import dev.shortlist.run.rank.Portion;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The settings that apply to every campaign of a workspace.
 *
 * @param holdoutSalt chosen at random the first time, and then kept, so that the holdout stays the same people
 * @param exclude applied before a campaign's own exclusions
 * @param contactCaps the caps that apply in addition to a campaign's own
 * @param approval whether a release waits for a second person
 * @param zone decides today's date and the day of an instant; null if it is not set
 */
public record Settings(
        @JsonProperty("holdout") @Nullable Portion holdout,
        @JsonProperty("holdout_salt") String holdoutSalt,

        @JsonProperty("contact_cap") @ContactCap.OneOrSeveral
        List<ContactCap> contactCaps,

        @JsonProperty("past_contacts") List<PastContacts> pastContacts,

        @JsonProperty("exclude") @JsonSetter(nulls = Nulls.AS_EMPTY)
        List<Exclusion> exclude,

        @JsonProperty("approval") @JsonInclude(JsonInclude.Include.NON_DEFAULT)
        boolean approval,

        @JsonProperty("retention") @Nullable Retention retention,
        @JsonProperty("zone") @Nullable ZoneId zone) {
    public static final Settings NONE = new Settings(null, "", List.of(), List.of(), List.of(), false, null, null);

    /**
     * A source with a row for each contact that was made outside Shortlist, and its column of dates.
     *
     * @param channel one channel for all the contacts, such as {@code email}, or else the column that holds each contact's channel; null if unknown
     * @param mayBeEmpty whether the source may be empty or match nobody without blocking the list
     */
    public record PastContacts(
            @JsonProperty("source") String source,
            @JsonProperty("date") String date,
            @JsonProperty("channel") @Nullable String channel,
            @JsonProperty("may_be_empty") boolean mayBeEmpty) {
        public @Nullable Channel fixedChannel() {
            return channel == null ? null : Channel.find(channel).orElse(null);
        }

        public @Nullable String channelColumn() {
            return fixedChannel() == null ? channel : null;
        }
    }

    public static Settings read(Fields fields, Settings before, KnownNames known) {
        return new Settings(
                fields.parsed("holdout", Amounts::percentage),
                requireNonNullElse(
                        fields.text("holdout_salt"),
                        before.holdoutSalt.isEmpty() ? UUID.randomUUID().toString() : before.holdoutSalt),
                ContactCap.readAll(fields),
                fields.objects("past_contacts", past -> {
                    past.checked("source", name -> Ref.source(name).requireAmong(known.sources()));
                    return new PastContacts(
                            past.required("source"),
                            past.required("date"),
                            past.text("channel"),
                            past.isSet("may_be_empty"));
                }),
                // An older settings file that is applied again must not switch off the opt-outs or approval.
                fields.node("exclude") == null ? before.exclude : Exclusion.readAll(fields, known),
                requireNonNullElse(fields.flag("approval"), before.approval),
                Retention.read(fields),
                fields.parsed("zone", name -> ZoneId.of(Schedule.parseZone(name))));
    }

    /** The names of the workspace's exclusions and past-contact sources, which a user passes to {@code allow} to override a failed check. */
    public List<String> ruleNames() {
        return Stream.concat(
                        exclude.stream().map(Exclusion::name),
                        pastContacts.stream().map(PastContacts::source))
                .toList();
    }

    /** Returns the global holdout, or empty if the workspace has no holdout. */
    public Optional<Holdout> heldOut() {
        return Optional.ofNullable(holdout).map(share -> new Holdout(share, holdoutSalt));
    }

    /** Returns the workspace's exclusions and then the campaign's, whatever their channels. */
    public List<Exclusion> exclusionsOf(Campaign campaign) {
        return Stream.concat(exclude.stream(), campaign.exclude().stream()).toList();
    }

    /** Returns the workspace's and the campaign's exclusions, followed by those of its offers, without the exclusions for channels that the campaign does not use. */
    public List<Exclusion> allExclusionsOf(Campaign campaign) {
        return Stream.concat(exclude.stream(), campaign.allExclusions().stream())
                .filter(rule -> campaign.mayUse(rule.channel()))
                .toList();
    }

    /** Returns the workspace's caps and then the campaign's, whatever their channels. */
    public List<ContactCap> capsOf(Campaign campaign) {
        return Stream.concat(contactCaps.stream(), campaign.contactCaps().stream())
                .toList();
    }
}
