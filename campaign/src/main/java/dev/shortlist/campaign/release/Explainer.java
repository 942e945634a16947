package dev.shortlist.campaign.release;

import static dev.shortlist.Texts.formatted;
import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import dev.shortlist.Names;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.history.Bounces;
import dev.shortlist.campaign.history.Decision;
import dev.shortlist.campaign.history.OfferFacts;
import dev.shortlist.campaign.history.OfferPlan;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.Withholding;
import dev.shortlist.campaign.ledger.ReleaseState;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.run.rank.Scores;
import dev.shortlist.run.store.Run;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the {@link Explanation} for one customer. It reads only what the release and its run stored, with no Spark job. */
public record Explainer(Release release, String key, ScoringEngine engine) {
    /** @param predicate the sentence, without its subject */
    private record Answer(String outcome, Explanation.@Nullable Details details, String predicate) {}

    public Explanation explain() {
        if (engine.erasures().of(release.entity()).keys().contains(key)) {
            return explanation(
                    null, new Answer("erased", null, "has been erased, with all that was decided about them"));
        }
        return release.pruned() ? fromHistory() : fromRun();
    }

    /** Explains the decision on a customer whose score and rank are already known. The release must not have been pruned, which deletes the decisions on unselected customers. */
    public Explanation explainAt(Explanation.Standing standing) {
        Decision decision = decisionAt(standing.rank());
        return decision.offers() != null ? withOffers(decision) : explanation(standing, scored(decision, standing));
    }

    private Explanation fromHistory() {
        Optional<Decision> found = release.frozen().selected().find(engine.folder(), key);
        if (found.isEmpty()) {
            String predicate = "was not selected, and the reason went when the release was pruned";
            return explanation(null, new Answer("not_selected", null, predicate));
        }
        Decision decision = found.get();
        return decision.offers() != null ? withOffers(decision) : explanation(null, selected(decision, ""));
    }

    private Explanation fromRun() {
        Scores candidates = release.candidates(engine).withoutKept();
        return candidates
                .find(key)
                .map(row -> explainAt(new Explanation.Standing(
                        (Double) requireNonNull(row[Scores.SCORE]), (Long) requireNonNull(row[Scores.RANK]))))
                .orElseGet(() -> explanation(null, unscored()));
    }

    private Decision decisionAt(long rank) {
        return Stream.of(release.frozen().selected(), release.frozen().others())
                .flatMap(table -> table.between(engine.folder(), rank, rank).stream())
                .filter(each -> each.key().toString().equals(key))
                .findFirst()
                .orElseThrow();
    }

    private Explanation withOffers(Decision decision) {
        Release.Frozen frozen = release.frozen();
        Decision.Outcome outcome = decision.outcome();
        OfferReasons reasons = new OfferReasons(
                frozen.campaign(),
                requireNonNull(frozen.waterfall().plan()),
                requireNonNull(decision.offers()),
                outcome != Decision.Outcome.REMOVED && outcome != Decision.Outcome.NOT_JUDGED);
        OfferFacts.Given given = decision.given();
        Answer answer = switch (outcome) {
            case CONTROL, SELECTED, WITHHELD, UNDELIVERED -> selected(decision, "");
            case BELOW_CUT -> new Answer("below_cut", null, "got no offer");
            case REMOVED, NOT_JUDGED -> removed(decision, "");
        };
        String why = given != null ? reasons.whyGiven() : reasons.whyNone();
        OfferPlan.OfferTotals offer =
                given == null ? null : reasons.plan().offers().get(given.offer());
        return new Explanation(
                release.id(),
                key,
                offer == null ? frozen.run() : offer.run(),
                offer == null ? frozen.model() : offer.model(),
                offer == null ? frozen.modelVersion() : Integer.valueOf(offer.modelVersion()),
                given == null ? null : new Explanation.Standing(given.score(), given.rank()),
                answer.details,
                answer.outcome,
                Names.quote(key) + " " + CharMatcher.is(',').trimTrailingFrom(answer.predicate)
                        + (why.isEmpty() ? "" : " (" + why + ")") + ". Expected profit: " + reasons.profits() + " ("
                        + ofRelease() + ").",
                reasons.choice());
    }

    private boolean hasModel() {
        return release.frozen().campaign().hasModel();
    }

    private String ofRelease() {
        return "release " + release.id()
                + (release.entry().replacedBy() != null
                        ? ", since replaced"
                        : release.state().isFinal()
                                ? ", since " + release.state()
                                : release.state() == ReleaseState.PENDING ? ", pending approval" : "");
    }

    private Answer unscored() {
        Run run = engine.runs().get(release.frozen().run());
        return run.published()
                .rejects()
                .find(engine.folder(), key)
                .map(reject -> new Answer(
                        "rejected",
                        new Explanation.Rejected(String.valueOf(reject[1]), String.valueOf(reject[2])),
                        "was rejected" + (hasModel() ? " and got no score" : "") + ", because " + reject[1] + " "
                                + reject[2]))
                .orElse(new Answer(
                        "outside_segment",
                        null,
                        "was outside " + run.spec().rowsTitle()
                                + (run.spec().asOfDate() == null ? " when that was read, on " : " as of ")
                                + run.today()));
    }

    private Answer scored(Decision decision, Explanation.Standing standing) {
        long scored = release.frozen().waterfall().scored();
        String withScore = !hasModel()
                ? ""
                : formatted(" with a score of %s, rank %,d of %,d", brief(standing.score()), standing.rank(), scored);
        return switch (decision.outcome()) {
            case CONTROL, SELECTED, WITHHELD, UNDELIVERED -> selected(decision, withScore);
            case BELOW_CUT ->
                hasModel()
                        ? belowCut(decision, standing.score(), withScore)
                        : new Answer("below_cut", null, "was eligible, and was not drawn into the random sample");
            case REMOVED, NOT_JUDGED -> removed(decision, withScore);
        };
    }

    private static Answer removed(Decision decision, String withScore) {
        String rule = requireNonNull(decision.rule());
        boolean unknown = decision.outcome() == Decision.Outcome.NOT_JUDGED;
        return new Answer(
                "removed",
                new Explanation.Removed(rule, unknown),
                "was removed by the rule " + Names.quote(rule) + (unknown ? ", which could not judge them," : "")
                        + withScore);
    }

    private Answer belowCut(Decision decision, double score, String withScore) {
        String per = release.frozen().campaign().cut().per();
        Double cutoff = per == null ? release.frozen().waterfall().cutoff() : decision.cutoff();
        String group = per == null ? "" : " for their " + per;
        return new Answer(
                "below_cut",
                new Explanation.BelowCut(cutoff),
                "was below the cut" + withScore
                        + (cutoff == null
                                ? ", and nobody was selected" + group
                                : ", where the cutoff" + group + " was " + brief(cutoff)
                                        + (score == cutoff ? " and others won the tie" : "")));
    }

    private Answer selected(Decision decision, String withScore) {
        String cell = requireNonNull(decision.cell());
        for (Bounces bounces : release.bounces()) {
            if (bounces.decisions().find(engine.folder(), key).isPresent()) {
                return new Answer(
                        "undelivered",
                        new Explanation.Selected(cell),
                        "was selected in cell " + cell + ", and reported as undelivered on "
                                + engine.catalog().dayOf(bounces.at()) + ", and so is no contact");
            }
        }
        for (Withholding withholding : release.withholdings()) {
            Optional<Decision> withheld = withholding.decisions().find(engine.folder(), key);
            if (withheld.isPresent()) {
                String rule = requireNonNull(withheld.get().rule());
                boolean exported = !release.neverExported().contains(withholding.decisions());
                return new Answer(
                        "withheld",
                        new Explanation.Withheld(cell, rule, exported),
                        "was withheld on " + engine.catalog().dayOf(withholding.at()) + " by the rule "
                                + Names.quote(rule)
                                + (exported
                                        ? ", after an export that had them, and so counts as a contact"
                                        : ", before any export had them, and so is no contact"));
            }
        }
        Explanation.Selected details = new Explanation.Selected(cell);
        OfferFacts.Given given = decision.given();
        return cell.equals(Campaign.CONTROL)
                ? new Answer(
                        "control",
                        details,
                        "was selected" + (given == null ? "" : " for " + given.offer()) + withScore
                                + " and drawn into the control group, which gets no offer")
                : new Answer(
                        "selected",
                        details,
                        "was selected for " + (given == null ? "the offer" : given.offer()) + withScore + ", in cell "
                                + cell);
    }

    private Explanation explanation(Explanation.@Nullable Standing standing, Answer answer) {
        return new Explanation(
                release.id(),
                key,
                release.frozen().run(),
                release.frozen().model(),
                release.frozen().modelVersion(),
                hasModel() ? standing : null,
                answer.details,
                answer.outcome,
                Names.quote(key) + " " + answer.predicate + " (" + ofRelease() + (hasModel() ? ", model " : ", ")
                        + release.summary().modelTitle() + ").",
                null);
    }

    static String brief(double score) {
        return BigDecimal.valueOf(score)
                .round(new MathContext(6))
                .stripTrailingZeros()
                .toPlainString();
    }
}
