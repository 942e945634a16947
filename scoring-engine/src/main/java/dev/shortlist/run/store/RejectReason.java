package dev.shortlist.run.store;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.io.Serializable;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How many rows were rejected for one reason, and a few of them. */
public record RejectReason(
        @JsonProperty("field") String field,
        @JsonProperty("reason") String reason,
        @JsonProperty("count") long count,
        @JsonProperty("examples") List<Example> examples)
        implements Serializable {
    static final int EXAMPLES = 3;

    /** One rejected row. */
    public record Example(
            @JsonProperty("key") @Nullable String key,
            @JsonProperty("value") @Nullable String value) implements Serializable {}

    /** Adds up equal reasons, the commonest first. */
    public static List<RejectReason> merge(Stream<RejectReason> reasons) {
        return reasons
                .collect(Collectors.toMap(
                        each -> List.of(each.field, each.reason), each -> each, RejectReason::plus, LinkedHashMap::new))
                .values()
                .stream()
                .sorted(Comparator.comparingLong(RejectReason::count).reversed())
                .toList();
    }

    public RejectReason plus(RejectReason other) {
        return new RejectReason(
                field,
                reason,
                count + other.count,
                examples.size() >= EXAMPLES
                        ? examples
                        : Stream.concat(examples.stream(), other.examples.stream())
                                .limit(EXAMPLES)
                                .toList());
    }

    public RejectReason without(Predicate<Example> gone) {
        return new RejectReason(
                field, reason, count, examples.stream().filter(gone.negate()).toList());
    }

    public RejectReason withoutExamples() {
        return new RejectReason(field, reason, count, List.of());
    }
}
