package dev.shortlist.campaign.allocation;

import com.google.common.collect.Lists;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.KeyTexts;
import dev.shortlist.campaign.candidates.Partitions;
import dev.shortlist.campaign.candidates.StateCode;
import dev.shortlist.campaign.candidates.Verdict;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.definition.CutLimits;
import dev.shortlist.run.rank.Portion;
import dev.shortlist.run.store.Run;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * Removes the eligible customers who rank below the campaign's top count or share, overall or within each group.
 *
 * <p>Rows are already in rank order, so only counts are shuffled. Each partition reports its number of rows in each group, and is
 * told how many to take. The partition that takes a group's last row sends that score to the others as the cutoff.
 */
record TopCut(JavaRDD<TopCut.Result> results) {

    /** One partition's count of eligible rows in one group. {@code good} counts the rows that are also within the score limit and the budget. */
    private record Share(int partition, long firstRank, long eligible, long good) implements Serializable {}

    /** @param shortfall how many more customers were asked for than the group has; set only for the group's first partition */
    private record Quota(int partition, long take, boolean takesLast, long shortfall, double cutoff)
            implements Serializable {
        Quota withCutoff(double score) {
            return new Quota(partition, take, takesLast, shortfall, score);
        }
    }

    /** @param groupOf for each row, the index of its group in {@code groups} */
    private record Part(
            int partition, long firstRank, byte[] codes, double[] scores, int[] groupOf, List<String> groups) {}

    /** @param cutoffs for each row, the cutoff score of its group; empty if there are no groups */
    record Result(byte[] answers, double[] cutoffs, Totals totals) implements Serializable {}

    /** @param worst the worst selected score, negated for an ascending run */
    record Totals(double worst, long tied, long tiedSelected, long shortfall) implements Serializable {
        Totals plus(Totals other) {
            return new Totals(
                    Math.min(worst, other.worst),
                    tied + other.tied,
                    tiedSelected + other.tiedSelected,
                    shortfall + other.shortfall);
        }
    }

    /**
     * @param lastRank the rank at which the budget runs out
     * @param sign 1, or -1 where the lowest score is the best; {@code floor} is multiplied by it
     */
    private record Limits(
            List<Portion> top, long lastRank, double sign, double floor, boolean includesTies, boolean grouped)
            implements Serializable {}

    static TopCut of(Campaign campaign, Candidates candidates, JavaRDD<byte[]> codes) {
        TopCut unbudgeted = upToRank(Long.MAX_VALUE, campaign, candidates, codes);
        OptionalLong lastRank = Budget.lastRank(campaign, candidates, codes, unbudgeted.verdicts());
        return lastRank.isEmpty() ? unbudgeted : upToRank(lastRank.getAsLong(), campaign, candidates, codes);
    }

    private static TopCut upToRank(long lastRank, Campaign campaign, Candidates candidates, JavaRDD<byte[]> codes) {
        Limits limits = limits(campaign.cut(), candidates.run(), lastRank);
        JavaRDD<Part> parts = parts(candidates, codes, campaign.cut().per());
        int partitions = candidates.layout().partitions();
        JavaPairRDD<String, Quota> quotas = parts.flatMapToPair(part -> shares(part, limits))
                .groupByKey()
                .flatMapValues(shares -> allot(shares, limits));
        JavaPairRDD<String, Double> cutoffs = JavaPairRDD.fromJavaRDD(
                parts.zipPartitions(home(quotas, partitions), (part, own) -> cutoffs(part.next(), own)));
        JavaPairRDD<String, Quota> told = quotas.leftOuterJoin(cutoffs)
                .mapValues(joined -> joined._1().withCutoff(joined._2().or(Double.NaN)));
        JavaRDD<Result> results = parts.zipPartitions(
                home(told, partitions),
                (part, own) -> List.of(take(part.next(), own, limits)).iterator());
        return new TopCut(candidates.keep(results));
    }

    /** Returns each customer's verdict, which is REMOVE for an eligible customer who ranks too low to be selected. */
    JavaRDD<byte[]> verdicts() {
        return results.map(Result::answers);
    }

    Totals totals() {
        return results.map(Result::totals).reduce(Totals::plus);
    }

    /** Returns the cutoff of each row's group, or NaN if nobody in the group is selected. The arrays are empty if there are no groups. */
    JavaRDD<double[]> groupCutoffs() {
        return results.map(Result::cutoffs);
    }

    private static Limits limits(CutLimits cut, Run run, long lastRank) {
        boolean ascending = run.spec().ascending();
        if ((ascending ? cut.minScore() : cut.maxScore()) != null) {
            throw ShortlistException.invalid("In run " + run.id() + " the " + (ascending ? "lowest" : "highest")
                    + " score is the best, so limit the score with " + (ascending ? "max_score" : "min_score") + ".");
        }
        Double bound = ascending ? cut.maxScore() : cut.minScore();
        double floor = bound == null ? Double.NEGATIVE_INFINITY : ascending ? -bound : bound;
        return new Limits(cut.top(), lastRank, ascending ? -1 : 1, floor, cut.includesTies(), cut.per() != null);
    }

    private static JavaRDD<Part> parts(Candidates candidates, JavaRDD<byte[]> codes, @Nullable String per) {
        Candidates.Layout layout = candidates.layout();
        JavaRDD<KeyTexts.Groups> groups = per == null
                ? codes.map(part -> new KeyTexts.Groups(List.of(""), new int[part.length]))
                : candidates.texts("cut", per).map(KeyTexts::groups);
        return Partitions.flatMap(
                codes.zip(candidates.scores()),
                groups,
                (partition, rows, own) -> List.of(new Part(
                                partition, layout.firstRank(partition), rows._1(), rows._2(), own.ofRow(), own.names()))
                        .iterator());
    }

    private static Iterator<Tuple2<String, Share>> shares(Part part, Limits limits) {
        long[] eligible = new long[part.groups.size()];
        long[] good = new long[eligible.length];
        for (int row = 0; row < part.codes.length; row++) {
            if (part.codes[row] == StateCode.ELIGIBLE) {
                eligible[part.groupOf[row]]++;
                boolean within =
                        limits.sign * part.scores[row] >= limits.floor && part.firstRank + row <= limits.lastRank;
                good[part.groupOf[row]] += within ? 1 : 0;
            }
        }
        return IntStream.range(0, eligible.length)
                .filter(group -> eligible[group] > 0 || !limits.grouped)
                .mapToObj(group -> new Tuple2<>(
                        part.groups.get(group),
                        new Share(part.partition, part.firstRank, eligible[group], good[group])))
                .iterator();
    }

    private static Iterator<Quota> allot(Iterable<Share> unordered, Limits limits) {
        List<Share> shares = Lists.newArrayList(unordered);
        shares.sort(Comparator.comparingLong(Share::firstRank));
        long eligible = shares.stream().mapToLong(Share::eligible).sum();
        long wanted = CutLimits.wanted(limits.top, eligible);
        long left = Math.min(wanted, shares.stream().mapToLong(Share::good).sum());
        List<Quota> quotas = new ArrayList<>();
        for (Share share : shares) {
            long take = Math.min(left, share.good);
            left -= take;
            long shortfall = quotas.isEmpty() && wanted < Long.MAX_VALUE ? Math.max(0, wanted - eligible) : 0;
            quotas.add(new Quota(share.partition, take, take > 0 && left == 0, shortfall, Double.NaN));
        }
        return quotas.iterator();
    }

    private static JavaRDD<Tuple2<String, Quota>> home(JavaPairRDD<String, Quota> quotas, int partitions) {
        return Partitions.shuffle(quotas.mapToPair(quota -> new Tuple2<>(quota._2().partition, quota)), partitions);
    }

    private static Quota[] byGroup(Part part, Iterator<Tuple2<String, Quota>> quotas) {
        Map<String, Quota> known = new HashMap<>();
        quotas.forEachRemaining(quota -> known.put(quota._1(), quota._2()));
        return part.groups.stream()
                .map(group -> known.getOrDefault(group, new Quota(part.partition, 0, false, 0, Double.NaN)))
                .toArray(Quota[]::new);
    }

    private static Iterator<Tuple2<String, Double>> cutoffs(Part part, Iterator<Tuple2<String, Quota>> own) {
        Quota[] quotas = byGroup(part, own);
        long[] seen = new long[quotas.length];
        List<Tuple2<String, Double>> cutoffs = new ArrayList<>();
        for (int row = 0; row < part.codes.length; row++) {
            int group = part.groupOf[row];
            if (part.codes[row] == StateCode.ELIGIBLE
                    && ++seen[group] == quotas[group].take
                    && quotas[group].takesLast) {
                cutoffs.add(new Tuple2<>(part.groups.get(group), part.scores[row]));
            }
        }
        return cutoffs.iterator();
    }

    private static Result take(Part part, Iterator<Tuple2<String, Quota>> own, Limits limits) {
        Quota[] quotas = byGroup(part, own);
        long[] seen = new long[quotas.length];
        byte[] answers = new byte[part.codes.length];
        double worst = Double.POSITIVE_INFINITY;
        long tied = 0;
        long tiedSelected = 0;
        for (int row = 0; row < answers.length; row++) {
            if (part.codes[row] == StateCode.ELIGIBLE) {
                Quota quota = quotas[part.groupOf[row]];
                boolean ties = part.scores[row] == quota.cutoff;
                boolean in = ++seen[part.groupOf[row]] <= quota.take
                        || (ties && limits.includesTies && part.firstRank + row <= limits.lastRank);
                answers[row] = in ? 0 : Verdict.REMOVE;
                worst = in ? Math.min(worst, limits.sign * part.scores[row]) : worst;
                tied += ties ? 1 : 0;
                tiedSelected += ties && in ? 1 : 0;
            }
        }
        double[] cutoffs = limits.grouped
                ? Arrays.stream(part.groupOf)
                        .mapToDouble(group -> quotas[group].cutoff)
                        .toArray()
                : new double[0];
        long shortfall = Arrays.stream(quotas).mapToLong(Quota::shortfall).sum();
        return new Result(answers, cutoffs, new Totals(worst, tied, tiedSelected, shortfall));
    }
}
