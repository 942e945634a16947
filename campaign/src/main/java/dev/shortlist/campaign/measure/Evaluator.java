package dev.shortlist.campaign.measure;

import static dev.shortlist.Texts.formatted;

import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.allocation.Cut;
import dev.shortlist.campaign.candidates.CandidateRecords;
import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.Replies;
import dev.shortlist.campaign.join.Bucket;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.run.rank.Portion;
import dev.shortlist.run.store.Run;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.jspecify.annotations.Nullable;

/** Compares runs with known outcomes. */
public record Evaluator(ScoringEngine engine) {

    private static final double MIN_SHARED = 0.95;

    /** The sides of the join that hold the ranks in the run, and in the run that it is compared with. */
    private static final int OURS = 1;

    private static final int THEIRS = 2;

    /** What the join finds out about one run. {@code lastInTrial} is the worst rank that was treated or a control. */
    private record Joined(OutcomeTally tally, ArmTotals<Byte> trial, long lastInTrial) implements Serializable {
        Joined plus(Joined other) {
            return new Joined(tally.add(other.tally), trial.add(other.trial), Math.max(lastInTrial, other.lastInTrial));
        }
    }

    /** How many customers two runs share, how many are at the top of both, and how many at the top of each responded. */
    private record Shared(long customers, long top, long ourResponders, long theirResponders) implements Serializable {
        Shared plus(Shared other) {
            return new Shared(
                    customers + other.customers,
                    top + other.top,
                    ourResponders + other.ourResponders,
                    theirResponders + other.theirResponders);
        }
    }

    /** @param owner see {@link Evaluation#owner} */
    public Evaluation evaluate(Run run, EvaluationRequest request, @Nullable String owner) {
        Integer other = request.against();
        Run against = other == null ? null : engine.runs().get(other.longValue());
        if (against != null) {
            requireSameSegment(run, against);
        }
        List<String> warnings = new ArrayList<>();
        if (request.value() != null && (request.cost() == null || request.responseValue() != null)) {
            warnings.add("The column " + Names.quote(request.value()) + " is summed, but gives no profit: "
                    + (request.cost() == null
                            ? "profit also needs the cost of a contact."
                            : "the fixed value of a response is used instead."));
        }
        List<Run> runs = against == null ? List.of(run) : List.of(run, against);
        runs.forEach(Run::requireScores);
        return Outcomes.read(engine, request.outcomes(), run.entity(), table -> {
            Outcomes.Window window =
                    request.window(table, runs, engine.catalog().today(), warnings);
            Outcomes.Criteria criteria =
                    new Outcomes.Criteria(request.response(), request.treated(), request.value(), window);
            try (Outcomes outcomes = new Outcomes(engine, request.outcomes(), table, criteria);
                    Candidates ours = new Candidates(engine, run);
                    Candidates theirs = against == null ? null : new Candidates(engine, against)) {
                JavaRDD<Bucket> buckets = outcomes.joinedTo(
                        Stream.of(ours, theirs)
                                .filter(Objects::nonNull)
                                .map(each -> CandidateRecords.ranks(each, each.keys()))
                                .toList(),
                        warnings);
                Evaluation.Overlap overlap =
                        against == null ? null : overlap(run, against, buckets, request.top(), warnings);
                Replies.Answered<Joined> joined = join(ours, buckets, OURS);
                OutcomeCounts account = joined.summary().tally.checked(outcomes, "run " + run.id(), warnings);
                WindowCounts counted = outcomes.aroundWindow(warnings);
                return new Evaluation(
                        measure(ours, joined, request, counted, warnings),
                        request.response(),
                        counted,
                        request.treated(),
                        request.value(),
                        request.cost(),
                        request.responseValue(),
                        account,
                        theirs == null
                                ? null
                                : measure(theirs, join(theirs, buckets, THEIRS), request, counted, new ArrayList<>()),
                        overlap,
                        warnings,
                        owner);
            }
        });
    }

    /** Sends each customer of a run the sum of their outcomes. */
    private static Replies.Answered<Joined> join(Candidates customers, JavaRDD<Bucket> buckets, int side) {
        return Replies.answer(customers, buckets, Joined::plus, (bucket, replies) -> {
            ArmTotals<Byte> trial = new ArmTotals<>();
            LongAccumulator lastInTrial = new LongAccumulator(Math::max, 0);
            OutcomeTally tally = OutcomeTally.of(bucket, side, (key, outcome) -> {
                for (ByteBuffer customer : outcome.rows == 0 ? List.<ByteBuffer>of() : bucket.records(side, key)) {
                    int rank = customer.getInt();
                    outcome.writeTo(replies.about(rank));
                    trial.add(outcome.group, outcome.responses, outcome.value);
                    lastInTrial.accumulate(outcome.group == Outcome.UNASSIGNED ? 0 : rank);
                }
            });
            return new Joined(tally, trial, lastInTrial.get());
        });
    }

    private static RunFigures measure(
            Candidates candidates,
            Replies.Answered<Joined> joined,
            EvaluationRequest request,
            @Nullable WindowCounts window,
            List<String> warnings) {
        Run run = candidates.run();
        long ranks = run.published().rows().scored();
        JavaRDD<RankedOutcomes> customers = RankedOutcomes.of(candidates, joined.replies());
        List<RankedOutcomes.Totals> parts =
                customers.map(part -> part.totals(ranks)).collect();
        SortedMap<Integer, Counts.Running> percentiles = new TreeMap<>();
        parts.forEach(part -> part.percentiles()
                .forEach((percentile, counts) -> percentiles.merge(percentile, counts, Counts.Running::add)));
        if (percentiles.values().stream().allMatch(bin -> bin.counts().responders() == 0)) {
            throw ShortlistException.invalid("Nobody in run " + run.id() + " responded"
                    + (request.response() == null
                            ? "."
                            : ": none of their outcomes passes " + Names.quote(request.response())
                                    + ". Check how the source spells its values.")
                    + (window == null
                            ? ""
                            : " " + window.sentence() + " Check that the outcomes cover that window, or set another."));
        }
        Prices prices = request.prices(request.treated() == null ? null : joined.summary().lastInTrial);
        CurveWalk curve = CurveWalk.of(customers, parts, prices);
        if (curve.all().others() == 0) {
            warnings.add("Everyone responded, so there is no AUC or KS. Check the response filter.");
        }
        return new RunCounts(run, request, prices, percentiles, curve)
                .figures(
                        request.treated() == null
                                ? null
                                : trial(joined.summary().trial, curve.all(), request, warnings));
    }

    private static RunFigures.Trial trial(
            ArmTotals<Byte> arms, Counts all, EvaluationRequest request, List<String> warnings) {
        if (all.uplift() == null) {
            throw ShortlistException.invalid(
                    "Uplift needs treated customers and controls, and " + (all.treated() == 0 ? "nobody" : "everybody")
                            + " with an outcome passes " + Names.quote(String.valueOf(request.treated()))
                            + ". The outcomes need a row for each customer in both groups.");
        }
        long unknown = all.customers() - all.treated() - all.control();
        if (unknown > 0 && all.treatedResponders() == all.treated() && all.controlResponders() == all.control()) {
            throw ShortlistException.invalid(
                    "The outcomes list only responders, so they cannot show an uplift. Give them a row for each customer of the trial, buyer or not.");
        }
        if (unknown > 0) {
            warnings.add(formatted(
                    "The outcomes do not say whether %,d customers were treated, so the uplift leaves them out."
                            + " The uplift is valid only if the outcomes list non-responders too.",
                    unknown));
        }
        Arm treated = arms.of(group -> group == Outcome.TREATED);
        Arm control = arms.of(group -> group == Outcome.CONTROL);
        treated.fewBuyers(control, request.value()).ifPresent(warnings::add);
        return new RunFigures.Trial(
                treated.verdict(control),
                unknown,
                treated.figures(null, control, request.value()),
                control.figures(null, Arm.EMPTY, request.value()));
    }

    /** Compares the tops of two runs. Refuses runs that share under 95% of their customers; rejects and overnight changes explain a smaller gap. */
    private Evaluation.Overlap overlap(
            Run run, Run against, JavaRDD<Bucket> buckets, Portion top, List<String> warnings) {
        long ourTop = Cut.size(run.scores(engine.folder()), top);
        long theirTop = Cut.size(against.scores(engine.folder()), top);
        Shared both = buckets.map(bucket -> shared(bucket, ourTop, theirTop)).reduce(Shared::plus);
        long ours = run.published().rows().scored() - run.ranked().scores().gaps();
        long theirs =
                against.published().rows().scored() - against.ranked().scores().gaps();
        String sizes = formatted("the runs have %,d and %,d customers, and share %,d.", ours, theirs, both.customers);
        if (both.customers < MIN_SHARED * Math.max(ours, theirs)) {
            throw different(run, against, sizes);
        } else if (both.customers < Math.max(ours, theirs)) {
            warnings.add("Each run is measured on its own customers: " + sizes);
        }
        return new Evaluation.Overlap(
                top.toString(),
                ourTop,
                theirTop,
                both.top,
                (double) both.top / ourTop,
                both.ourResponders,
                both.theirResponders);
    }

    private static Shared shared(Bucket bucket, long ourTop, long theirTop) {
        Shared sum = new Shared(0, 0, 0, 0);
        for (int key = 0; key < bucket.keys(); key++) {
            int ours = bucket.has(OURS, key) && bucket.any(OURS, key).getInt() <= ourTop ? 1 : 0;
            int theirs = bucket.has(THEIRS, key) && bucket.any(THEIRS, key).getInt() <= theirTop ? 1 : 0;
            int responded =
                    ours + theirs == 0 ? 0 : Long.signum(Outcome.of(bucket.records(Outcomes.SIDE, key)).responses);
            sum = sum.plus(new Shared(
                    bucket.has(OURS, key) && bucket.has(THEIRS, key) ? 1 : 0,
                    ours & theirs,
                    ours & responded,
                    theirs & responded));
        }
        return sum;
    }

    private static void requireSameSegment(Run run, Run against) {
        if (!run.entity().equals(against.entity())) {
            throw different(
                    run, against, "their keys are of different entities, or the row numbers of different files.");
        } else if (!Objects.equals(
                run.spec().segment().where(), against.spec().segment().where())) {
            throw different(run, against, "their filters differ.");
        }
    }

    private static ShortlistException different(Run run, Run against, String reason) {
        return ShortlistException.invalid("Runs " + run.id() + " and " + against.id()
                + " are of different customers, so their figures cannot be compared: " + reason
                + " Score one segment with both models.");
    }
}
