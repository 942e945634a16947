package dev.shortlist.campaign.definition;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.shortlist.catalog.Ref;
import dev.shortlist.json.Fields;
import dev.shortlist.segment.Filter;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Customers to leave out: by a filter on the kept columns, by a segment, or by an earlier release.
 *
 * @param matchOn the kept column that holds the keys of the segment or release, where those are of another entity
 * @param consent whether every export tests it again
 * @param mayBeEmpty whether a segment that is empty or matches nobody is no cause for alarm
 */
public record Exclusion(
        @JsonProperty("name") String name,
        @JsonProperty("where") @Nullable String where,
        @JsonProperty("segment") @Nullable String segment,
        @JsonProperty("release") @Nullable Integer release,
        @JsonProperty("match_on") @Nullable String matchOn,
        @JsonProperty("consent") boolean consent,
        @JsonProperty("may_be_empty") boolean mayBeEmpty) {

    /** The most that a campaign and the workspace may have together. */
    public static final int MAX_TOTAL = 56;

    static final int MAX_IN_A_LIST = 50;

    /** The list under the key {@code exclude}. */
    static List<Exclusion> readAll(Fields fields, Collection<String> segments) {
        List<Exclusion> all = fields.objects("exclude", exclusion -> read(exclusion, segments));
        if (all.size() > MAX_IN_A_LIST
                || all.stream().map(Exclusion::name).distinct().count() < all.size()) {
            fields.problem("there can be up to " + MAX_IN_A_LIST + " exclusions, each with a name of its own.");
        }
        return all;
    }

    /** Whether it reads the source of the run, as that is when a list is made. */
    public boolean readsRunSource() {
        return consent && where != null;
    }

    private static Exclusion read(Fields fields, Collection<String> segments) {
        String where = fields.parsed("where", text -> {
            Filter.parse(text);
            return text.strip();
        });
        String segment = fields.checked("segment", name -> Ref.segment(name).requireAmong(segments));
        Integer release = fields.integer("release", 1, Integer.MAX_VALUE);
        String matchOn = fields.text("match_on");
        if (Stream.of("where", "segment", "release")
                        .filter(key -> fields.node(key) != null)
                        .count()
                != 1) {
            fields.problem("give one of where, segment and release.");
        } else if (where != null && matchOn != null) {
            fields.problem("match_on", "match_on goes with a segment or a release.");
        }
        String name = Stream.of(fields.text("name"), where, segment)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse("release " + release);
        return new Exclusion(
                name, where, segment, release, matchOn, fields.isSet("consent"), fields.isSet("may_be_empty"));
    }
}
