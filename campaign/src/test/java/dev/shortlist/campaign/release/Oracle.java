package dev.shortlist.campaign.release;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multimap;
import com.google.common.collect.Multiset;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.unsafe.types.UTF8String;

/** The rules of docs/campaigns.md on lists in memory, with another library's hash. It says how many are in the control
 * and in each cell, and not who: {@link ControlTest} judges the draw. */
final class Oracle {
    record Customer(String id, int score, String home, String region, Boolean risky) {}

    /** Zero stands for "not set". */
    record Rules(
            boolean byRisk,
            Set<String> optedOut,
            int holdout,
            int contacts,
            int days,
            boolean households,
            int percent,
            int count,
            int minScore,
            int affordable,
            boolean perRegion,
            boolean allTies,
            int control,
            List<Integer> cells) {}

    /** By key, the rule that removed the customer. */
    final Map<String, String> fates = new HashMap<>();

    final List<Integer> remaining = new ArrayList<>();
    final Multiset<String> cells = HashMultiset.create();
    List<Customer> left;

    Oracle(Rules rules, List<Customer> customers, LocalDate date, Multimap<String, LocalDate> history) {
        left = customers.stream()
                .sorted(Comparator.comparing((Customer customer) -> -customer.score)
                        .thenComparing(customer -> hash(customer.id, 0x53484f52544c4953L)))
                .toList();
        apply(rules.byRisk, "risky", customer -> !Boolean.FALSE.equals(customer.risky));
        apply(!rules.optedOut.isEmpty(), "out", customer -> rules.optedOut.contains(customer.id));
        apply(
                rules.holdout > 0,
                "global holdout",
                customer -> (hash(customer.id, hash("holdout:salt", 0)) >>> 11) / 0x1p53 < rules.holdout / 100.0);
        apply(
                rules.contacts > 0,
                "contact cap",
                customer -> IntStream.range(0, rules.days)
                        .mapToObj(date::minusDays)
                        .anyMatch(first -> history.get(customer.id).stream()
                                        .filter(day -> !day.isBefore(first) && day.isBefore(first.plusDays(rules.days)))
                                        .count()
                                >= rules.contacts));
        Set<String> homes = new HashSet<>();
        apply(rules.households, "one per home", customer -> !customer.home.isBlank() && !homes.add(customer.home));
        Set<Customer> best = new HashSet<>();
        left.stream()
                .collect(Collectors.groupingBy(customer -> rules.perRegion ? customer.region : ""))
                .values()
                .forEach(group -> best.addAll(cut(rules, group)));
        List<Customer> paid =
                new ArrayList<>(left.stream().filter(best::contains).toList());
        while (rules.affordable > 0 && paid.size() - controls(rules, paid.size()) > rules.affordable) {
            best.remove(paid.remove(paid.size() - 1));
        }
        apply(true, "cut", customer -> !best.contains(customer));
        int[] sizes = sizes(rules.cells, left.size() - controls(rules, left.size()));
        for (int cell = 0; cell < sizes.length; cell++) {
            cells.add(sizes.length == 1 ? "treated" : "c" + cell, sizes[cell]);
        }
    }

    private static int controls(Rules rules, int selected) {
        return (selected * rules.control + 99) / 100;
    }

    private void apply(boolean set, String rule, Predicate<Customer> removes) {
        if (set) {
            left.stream().filter(removes).forEach(customer -> fates.put(customer.id, rule));
            left = left.stream()
                    .filter(customer -> !fates.containsKey(customer.id))
                    .toList();
            remaining.add(left.size());
        }
    }

    private static List<Customer> cut(Rules rules, List<Customer> group) {
        int limit = IntStream.of((group.size() * rules.percent + 99) / 100, rules.count)
                .filter(value -> value > 0)
                .min()
                .orElse(group.size());
        List<Customer> taken = group.stream()
                .limit(limit)
                .filter(customer -> customer.score >= rules.minScore)
                .toList();
        return rules.allTies && !taken.isEmpty()
                ? group.stream()
                        .filter(customer -> customer.score >= taken.get(taken.size() - 1).score)
                        .toList()
                : taken;
    }

    private static int[] sizes(List<Integer> shares, int total) {
        int[] sizes = shares.stream().mapToInt(share -> total * share / 100).toArray();
        IntStream.range(0, sizes.length)
                .boxed()
                .sorted(Comparator.comparing(cell -> -(total * shares.get(cell) % 100)))
                .limit(total - Arrays.stream(sizes).sum())
                .forEach(cell -> sizes[cell]++);
        return sizes;
    }

    private static long hash(String text, long seed) {
        return XXH64.hashUTF8String(UTF8String.fromString(text), seed);
    }
}
