package dev.shortlist.campaign.definition;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.shortlist.catalog.Ref;
import dev.shortlist.json.Fields;
import dev.shortlist.segment.Filter;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Customers to leave out: by a filter on the columns stored with the scores, by a segment, or by earlier releases.
 *
 * @param campaign a campaign whose releases are excluded, if their send dates are within {@code days} of the new release's
 * @param matchOn the kept column that holds the keys of the segment or release, where those are of another entity
 * @param consent whether this is a consent rule, which every export tests again
 * @param channel the channel that the customers are left out of; null for every channel
 * @param mayBeEmpty whether a segment that is empty or matches nobody is no cause for alarm
 */
public record Exclusion(
        @JsonProperty("name") String name,
        @JsonProperty("where") @Nullable String where,
        @JsonProperty("segment") @Nullable String segment,
        @JsonProperty("release") @Nullable Integer release,
        @JsonProperty("campaign") @Nullable String campaign,
        @JsonProperty("days") @Nullable Integer days,
        @JsonProperty("match_on") @Nullable String matchOn,
        @JsonProperty("consent") boolean consent,
        @JsonProperty("may_be_empty") boolean mayBeEmpty,
        @JsonProperty("channel") @Nullable Channel channel) {

    /** The most exclusions that a campaign and the workspace may have together. */
    public static final int MAX_TOTAL = 56;

    static final int MAX_IN_A_LIST = 50;

    /** Reads the list of exclusions under the key {@code exclude}. */
    static List<Exclusion> readAll(Fields fields, KnownNames known) {
        List<Exclusion> all = fields.objects("exclude", exclusion -> read(exclusion, known));
        if (all.size() > MAX_IN_A_LIST
                || all.stream().map(Exclusion::title).distinct().count() < all.size()) {
            fields.problem("there can be up to " + MAX_IN_A_LIST + " exclusions, each with a name of its own.");
        }
        return all;
    }

    /** Returns the names of the segments that these exclusions read. */
    public static Stream<String> segmentsOf(List<Exclusion> exclusions) {
        return exclusions.stream().map(Exclusion::segment).filter(Objects::nonNull);
    }

    /** Returns the name that the waterfall and {@code explain} show, which includes the channel. */
    public String title() {
        return Channel.title(name, channel);
    }

    /** Returns whether this is a consent filter, which reads the run's source afresh whenever a list is made. */
    public boolean readsRunSource() {
        return consent && where != null;
    }

    private static Exclusion read(Fields fields, KnownNames known) {
        String where = fields.parsed("where", text -> {
            Filter.parse(text);
            return text.strip();
        });
        String segment = fields.checked("segment", name -> Ref.segment(name).requireAmong(known.segments()));
        Integer release = fields.integer("release", 1, Integer.MAX_VALUE);
        String campaign = fields.checked("campaign", name -> new Ref("campaign", name).requireAmong(known.campaigns()));
        Integer days = fields.integer("days", 1, 3660);
        String matchOn = fields.text("match_on");
        if (Stream.of("where", "segment", "release", "campaign")
                        .filter(key -> fields.node(key) != null)
                        .count()
                != 1) {
            fields.problem("give just one of where, segment, release and campaign. For two, add a second exclusion.");
        } else if (where != null && matchOn != null) {
            fields.problem("match_on", "match_on goes with a segment, a release or a campaign.");
        } else if ((fields.node("campaign") == null) != (fields.node("days") == null)) {
            fields.problem("days", "campaign and days go together, as in {campaign: weekly, days: 14}.");
        } else if (campaign != null && fields.isSet("consent")) {
            fields.problem("consent", "the customers that a campaign selected are not opt-outs. Leave out consent.");
        }
        String name = Stream.of(fields.text("name"), where, segment)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(campaign != null ? "campaign " + campaign : "release " + release);
        return new Exclusion(
                name,
                where,
                segment,
                release,
                campaign,
                days,
                matchOn,
                fields.isSet("consent"),
                fields.isSet("may_be_empty"),
                Channel.read(fields));
    }
}
