package dev.shortlist.campaign.eligibility;

import com.google.common.collect.Iterables;
import dev.shortlist.campaign.join.KeyJoin;
import dev.shortlist.campaign.join.KeyedRecords;
import dev.shortlist.erasure.ErasedKeys;
import dev.shortlist.key.Keys;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaSparkContext;
import org.jspecify.annotations.Nullable;

/**
 * What one consent rule has read, kept so that seed addresses (the sender's own staff) can be tested against it too.
 *
 * @param matchOn the column that holds the keys; null for the customers' own key
 * @param records the rule's records; a record whose value is not 0 is an opt-out
 */
public record OptOuts(@Nullable String matchOn, KeyedRecords records, ErasedKeys erasedRows) {
    /** Returns the given keys that match an opt-out in any spelling, such as 123 for 00123. It is meant for a small set of keys, such as the sender's own seed addresses. */
    public Set<String> among(List<String> keys) {
        JavaSparkContext context =
                JavaSparkContext.fromSparkContext(records.chunks().context());
        KeyedRecords wanted = KeyedRecords.of(context.parallelize(keys, 1), keys.size(), (key, out) -> out.add(key));
        Set<String> found = Set.copyOf(KeyJoin.of(List.of(wanted, records.reduced(KeyJoin.onlyKeysOf(List.of(wanted)))))
                .flatMap(bucket -> IntStream.range(0, bucket.keys())
                        .filter(key -> Iterables.any(bucket.records(1, key), record -> record.getInt() != 0))
                        .filter(key -> bucket.has(0, key)
                                || Arrays.stream(bucket.otherSpellings(key)).anyMatch(other -> bucket.has(0, other)))
                        .mapToObj(key -> Keys.loose(bucket.text(key)))
                        .iterator())
                .collect());
        return keys.stream()
                .filter(key -> found.contains(Keys.loose(key)) || erasedRows.contains(Keys.loose(key)))
                .collect(Collectors.toSet());
    }
}
