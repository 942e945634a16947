package dev.shortlist.campaign.eligibility;

import dev.shortlist.campaign.candidates.KeyIds;
import dev.shortlist.campaign.candidates.KeyedValues;
import dev.shortlist.erasure.ErasedKeys;
import dev.shortlist.key.Keys;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What one consent rule has read, kept so that seed addresses (the sender's own staff) can be tested against it too.
 *
 * @param matchOn the column that holds the keys; null for the customers' own key
 * @param records the rule's records; a record whose value is not 0 is an opt-out
 */
public record OptOuts(@Nullable String matchOn, KeyedValues records, ErasedKeys erasedRows) {
    /** Returns the given keys that match an opt-out in any spelling, such as 123 for 00123. It is meant for a small set of keys, such as the sender's own seed addresses. */
    public Set<String> among(Collection<String> keys) {
        Set<Long> wanted = keys.stream().map(KeyIds::looseHash).collect(Collectors.toCollection(HashSet::new));
        Set<Long> found = Set.copyOf(records.chunks()
                .flatMap(chunk -> IntStream.range(0, chunk.length / 3)
                        .filter(at -> chunk[3 * at + 2] != 0 && wanted.contains(chunk[3 * at]))
                        .mapToObj(at -> chunk[3 * at])
                        .distinct()
                        .iterator())
                .collect());
        return keys.stream()
                .filter(key -> found.contains(KeyIds.looseHash(key)) || erasedRows.contains(Keys.loose(key)))
                .collect(Collectors.toSet());
    }
}
