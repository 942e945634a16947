package dev.shortlist.campaign.measure;

import static dev.shortlist.Texts.formatted;
import static java.util.Objects.requireNonNull;

import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.allocation.Cut;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.run.rank.Portion;
import dev.shortlist.run.store.Run;
import dev.shortlist.storage.StoredRows;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.storage.StorageLevel;
import org.jspecify.annotations.Nullable;

/** Compares runs with known outcomes. */
public record Evaluator(ScoringEngine engine) {

    private static final double MIN_SHARED = 0.95;

    /** @param owner see {@link Evaluation#owner} */
    public Evaluation evaluate(Run run, EvaluationRequest request, @Nullable String owner) {
        Integer other = request.against();
        Run against = other == null ? null : engine.runs().get(other.longValue());
        Dataset<Row> ranked = ranked(run);
        List<String> warnings = new ArrayList<>();
        if (against != null) {
            requireSameCustomers(run, against, warnings);
        }
        if (request.value() != null && (request.cost() == null || request.responseValue() != null)) {
            warnings.add("The column " + Names.quote(request.value()) + " is summed, but gives no profit: "
                    + (request.cost() == null
                            ? "profit also needs the cost of a contact (cost)."
                            : "the fixed value of a response (response_value) is used instead."));
        }
        Outcomes.Criteria criteria =
                new Outcomes.Criteria(request.response(), request.treated(), request.value(), null);
        return Outcomes.read(engine, request.outcomes(), run.entity(), table -> {
            try (Outcomes outcomes = new Outcomes(engine, request.outcomes(), table, criteria)) {
                OutcomeCounts account = outcomes.account(ranked, "run " + run.id(), warnings);
                return new Evaluation(
                        measure(run, outcomes, request, warnings),
                        request.response(),
                        request.treated(),
                        request.value(),
                        request.cost(),
                        request.responseValue(),
                        account,
                        against == null ? null : measure(against, outcomes, request, new ArrayList<>()),
                        against == null ? null : overlap(run, against, outcomes, request.top()),
                        warnings,
                        owner);
            }
        });
    }

    private RunFigures measure(Run run, Outcomes outcomes, EvaluationRequest request, List<String> warnings) {
        long total = run.published().rows().scored();
        Dataset<Row> customers =
                outcomes.joinedTo(ranked(run)).drop(StoredRows.KEY).persist(StorageLevel.MEMORY_AND_DISK());
        try {
            SortedMap<Integer, Counts> percentiles = new TreeMap<>();
            Counts.by(functions.expr("(rank - 1) * 100 div " + total), customers)
                    .collectAsList()
                    .forEach(row -> percentiles.put((int) row.getLong(0), Counts.of(row)));
            if (percentiles.values().stream().allMatch(bin -> bin.responders() == 0)) {
                throw ShortlistException.invalid(
                        "Nobody in run " + run.id() + " responded: none of their outcomes passes "
                                + Names.quote(request.response()) + ". Check how the source spells its values.");
            }
            Prices prices = request.prices(request.treated() == null ? null : lastInTrial(customers));
            CurveWalk curve = CurveWalk.of(customers, run.spec().ascending(), prices);

            if (curve.all().others() == 0) {
                warnings.add("Everyone responded, so there is no AUC or KS. Check the response filter.");
            }
            return new RunCounts(run, request, prices, percentiles, curve)
                    .figures(request.treated() == null ? null : trial(customers, curve.all(), request, warnings));
        } finally {
            customers.unpersist();
        }
    }

    private static long lastInTrial(Dataset<Row> customers) {
        Column inTrial = functions.col(Outcomes.TREATED).isNotNull();
        Column rank = functions.when(inTrial, functions.col("rank")).otherwise(0L);
        return customers.agg(functions.max(rank)).first().getLong(0);
    }

    private static RunFigures.Trial trial(
            Dataset<Row> customers, Counts all, EvaluationRequest request, List<String> warnings) {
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
        Map<String, Arm> arms = Arm.by(functions.col(Outcomes.TREATED), customers);
        Arm treated = requireNonNull(arms.get("true"));
        Arm control = requireNonNull(arms.get("false"));
        treated.fewBuyers(control, request.value()).ifPresent(warnings::add);
        return new RunFigures.Trial(
                treated.verdict(control),
                unknown,
                treated.figures(null, control, request.value()),
                control.figures(null, Arm.EMPTY, request.value()));
    }

    private Evaluation.Overlap overlap(Run run, Run against, Outcomes outcomes, Portion top) {
        long ours = Cut.size(run.scores(engine.folder()), top);
        long theirs = Cut.size(against.scores(engine.folder()), top);
        Dataset<Row> either = best(run, ours, "ours").join(best(against, theirs, "theirs"), StoredRows.KEY, "full");
        Column responded = functions.col(Outcomes.RESPONSES).gt(0);
        Row counts = outcomes.joinedTo(either)
                .agg(
                        functions.count_if(functions.col("ours").and(functions.col("theirs"))),
                        functions.count_if(functions.col("ours").and(responded)),
                        functions.count_if(functions.col("theirs").and(responded)))
                .first();
        long both = counts.getLong(0);
        return new Evaluation.Overlap(
                top.toString(), ours, theirs, both, (double) both / ours, counts.getLong(1), counts.getLong(2));
    }

    private Dataset<Row> best(Run run, long count, String flag) {
        Column key = StoredRows.keyText().as(StoredRows.KEY);
        return ranked(run)
                .where(functions.col("rank").leq(count))
                .select(key, functions.lit(true).as(flag));
    }

    private Dataset<Row> ranked(Run run) {
        return engine.dataset(run.scores(engine.folder()).withoutKept().rows());
    }

    /** Refuses runs that differ in entity or filter, or share under 95% of their customers. Rejects and overnight changes explain a smaller gap. */
    private void requireSameCustomers(Run run, Run against, List<String> warnings) {
        String refusal = "Runs " + run.id() + " and " + against.id()
                + " are of different customers, so their figures cannot be compared: ";
        String remedy = " Score one segment with both models.";
        if (!run.entity().equals(against.entity())) {
            throw ShortlistException.invalid(
                    refusal + "their keys are of different entities, or the row numbers of different files." + remedy);
        }
        if (!Objects.equals(
                run.spec().segment().where(), against.spec().segment().where())) {
            throw ShortlistException.invalid(refusal + "their filters differ." + remedy);
        }
        long both = best(run, run.published().rows().scored(), "ours")
                .join(best(against, against.published().rows().scored(), "theirs"), StoredRows.KEY)
                .count();
        long ours = run.published().rows().scored() - run.ranked().scores().gaps();
        long theirs =
                against.published().rows().scored() - against.ranked().scores().gaps();
        String shared = formatted("the runs have %,d and %,d customers, and share %,d.", ours, theirs, both);
        if (both < MIN_SHARED * Math.max(ours, theirs)) {
            throw ShortlistException.invalid(refusal + shared + remedy);
        }
        if (both < Math.max(ours, theirs)) {
            warnings.add("Each run is measured on its own customers: " + shared);
        }
    }
}
