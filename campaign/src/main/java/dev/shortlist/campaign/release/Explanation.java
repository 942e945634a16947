package dev.shortlist.campaign.release;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.Names;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.history.Decision;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.Withholding;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.json.Json;
import dev.shortlist.run.rank.Scores;
import dev.shortlist.run.store.Run;
import dev.shortlist.storage.Folder;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Why a customer got the offer, or did not. It reads only what the release and its run stored, with no Spark job. */
public final class Explanation {
    private final Release release;
    private final Release.Frozen frozen;
    private final String key;
    private final Folder folder;
    private final ObjectNode json;

    private Explanation(Release release, String key, Folder folder) {
        this.folder = folder;
        this.release = release;
        this.frozen = release.frozen();
        this.key = key;
        json = Json.object()
                .put("release", release.id())
                .put("key", key)
                .put("run", frozen.run())
                .put("model", frozen.model())
                .put("model_version", frozen.modelVersion());
    }

    public static ObjectNode of(Release release, String key, ScoringEngine engine) {
        Explanation explanation = new Explanation(release, key, engine.folder());
        return release.pruned()
                ? explanation.fromHistory()
                : explanation.fromRun(engine.runs().get(release.frozen().run()));
    }

    private ObjectNode fromHistory() {
        return frozen.selected()
                .find(folder, key)
                .map(decision -> selected(decision, ""))
                .orElseGet(() ->
                        answer("not_selected", "was not selected, and the reason went when the release was pruned"));
    }

    private ObjectNode fromRun(Run run) {
        Scores scores = run.scores(folder).withoutKept();
        Optional<@Nullable Object[]> found = scores.find(key);
        if (found.isEmpty()) {
            return run.published()
                    .rejects()
                    .find(folder, key)
                    .map(reject -> {
                        json.put("field", String.valueOf(reject[1])).put("reason", String.valueOf(reject[2]));
                        return answer(
                                "rejected", "was rejected and got no score, because " + reject[1] + " " + reject[2]);
                    })
                    .orElseGet(() -> answer(
                            "outside_segment",
                            "was outside " + run.spec().rowsTitle() + " when that was read, on " + run.today()));
        }
        double score = (Double) requireNonNull(found.get()[Scores.SCORE]);
        long rank = (Long) requireNonNull(found.get()[Scores.RANK]);
        json.put("score", score).put("rank", rank);
        String standing =
                String.format(Locale.ROOT, " with a score of %s, rank %,d of %,d", brief(score), rank, scores.count());
        Decision decision = Stream.of(frozen.selected(), frozen.others())
                .flatMap(table -> table.between(folder, rank, rank).stream())
                .filter(each -> each.key().toString().equals(key))
                .findFirst()
                .orElseThrow();
        return switch (decision.outcome()) {
            case CONTROL, SELECTED, WITHHELD -> selected(decision, standing);
            case BELOW_CUT ->
                belowCut(
                        score,
                        requireNonNullElse(
                                frozen.campaign().cut().per() == null
                                        ? frozen.waterfall().cutoff()
                                        : decision.cutoff(),
                                Double.NaN),
                        standing);
            case REMOVED, NOT_JUDGED -> {
                String rule = requireNonNull(decision.rule());
                boolean unknown = decision.outcome() == Decision.Outcome.NOT_JUDGED;
                json.put("rule", rule).put("unknown", unknown);
                yield answer(
                        "removed",
                        "was removed by the rule " + Names.quote(rule)
                                + (unknown ? ", which could not judge them," : "") + standing);
            }
        };
    }

    private ObjectNode belowCut(double score, double cutoff, String standing) {
        String group = frozen.campaign().cut().per() == null
                ? ""
                : " for their " + frozen.campaign().cut().per();
        json.put("cutoff", Double.isNaN(cutoff) ? null : Double.valueOf(cutoff));
        return answer(
                "below_cut",
                "was below the cut" + standing
                        + (Double.isNaN(cutoff)
                                ? ", and nobody was selected" + group
                                : ", where the cutoff" + group + " was " + brief(cutoff)
                                        + (score == cutoff ? " and others won the tie" : "")));
    }

    private ObjectNode selected(Decision decision, String standing) {
        String cell = requireNonNull(decision.cell());
        json.put("cell", cell);
        for (Withholding withholding : release.withholdings()) {
            Optional<Decision> withheld = withholding.decisions().find(folder, key);
            if (withheld.isPresent()) {
                String rule = requireNonNull(withheld.get().rule());
                json.put("rule", rule).put("exported", withholding.afterExport());
                return answer(
                        "withheld",
                        "was withheld on " + LocalDate.ofInstant(withholding.at(), ZoneOffset.UTC) + " by the rule "
                                + Names.quote(rule)
                                + (withholding.afterExport()
                                        ? ", after an export that had them, and so counts as a contact"
                                        : ", before any export had them, and so is no contact"));
            }
        }
        return cell.equals(Campaign.CONTROL)
                ? answer(
                        "control", "was selected" + standing + " and drawn into the control group, which gets no offer")
                : answer("selected", "was selected for the offer" + standing + ", in cell " + cell);
    }

    private ObjectNode answer(String outcome, String predicate) {
        return json.put("outcome", outcome)
                .put(
                        "sentence",
                        Names.quote(key) + " " + predicate + " (release " + release.id()
                                + (release.cancelled() ? ", since cancelled" : "") + ", model " + frozen.model()
                                + (frozen.modelVersion() == null ? "" : "@" + frozen.modelVersion()) + ").");
    }

    private static String brief(double score) {
        return BigDecimal.valueOf(score)
                .round(new MathContext(6))
                .stripTrailingZeros()
                .toPlainString();
    }
}
