package dev.shortlist.campaign.release;

import com.google.common.collect.Multimap;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.unsafe.types.UTF8String;

/** The rules of docs/campaigns.md on lists in memory, with another library's hash. */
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

    /** By key, the rule that removed the customer, or their cell. */
    final Map<String, String> fates = new HashMap<>();

    final List<Integer> remaining = new ArrayList<>();
    List<Customer> left;

    Oracle(
            String campaign,
            Rules rules,
            List<Customer> customers,
            LocalDate date,
            Multimap<String, LocalDate> history) {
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
        apply(true, "cut", customer -> !best.contains(customer));
        byHash("control:" + campaign).stream()
                .limit((left.size() * rules.control + 99) / 100)
                .forEach(customer -> fates.put(customer.id, "control"));
        List<Customer> contacted = byHash("cells:" + campaign);
        Iterator<Customer> next = contacted.iterator();
        int[] sizes = sizes(rules.cells, contacted.size());
        for (int cell = 0; cell < sizes.length; cell++) {
            for (int i = 0; i < sizes[cell]; i++) {
                fates.put(next.next().id, sizes.length == 1 ? "treated" : "c" + cell);
            }
        }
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
        int limit = IntStream.of((group.size() * rules.percent + 99) / 100, rules.count, rules.affordable)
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

    private List<Customer> byHash(String salt) {
        return left.stream()
                .filter(customer -> !fates.containsKey(customer.id))
                .sorted(Comparator.comparing(customer -> hash(customer.id, hash(salt, 0)), Long::compareUnsigned))
                .toList();
    }

    private static long hash(String text, long seed) {
        return XXH64.hashUTF8String(UTF8String.fromString(text), seed);
    }
}
