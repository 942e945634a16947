package dev.shortlist.campaign.eligibility;

import static dev.shortlist.Texts.formatted;
import static java.util.Objects.requireNonNull;

import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.CodeCounts;
import dev.shortlist.campaign.candidates.Partitions;
import dev.shortlist.campaign.candidates.SelectionState;
import dev.shortlist.campaign.candidates.StateCode;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.definition.Campaigns;
import dev.shortlist.campaign.history.Recipients;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.Waterfall;
import dev.shortlist.storage.Folder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.jspecify.annotations.Nullable;

/**
 * A release's recipients, tested at an export against the consent rules as they are now and against any further rules.
 *
 * @param reasons for each customer, the 1-based index in {@code rules} of the rule that withholds them, or 0 if no rule does
 */
public record Retest(JavaRDD<byte[]> reasons, List<String> rules, long count) {
    public static Retest of(
            Eligibility eligibility, Release release, Campaigns campaigns, Candidates candidates, List<Rule> further) {
        List<String> rules = new ArrayList<>();
        JavaRDD<byte[]> reasons = candidates.filled((byte) 0);
        Campaign campaign = release.frozen().campaign();
        List<@Nullable String> scopes = new ArrayList<>(campaign.offers().keySet());
        scopes.add(0, null);
        for (String offer : scopes) {
            List<Rule> tested = new ArrayList<>(eligibility.rulesOf(
                    release.consentsOf(offer, campaigns), Eligibility.inScope(further, campaign, offer)));
            if (offer == null) {
                eligibility
                        .presenceUnder(release.allConsents(campaigns))
                        .ifPresent(presence -> tested.add(0, presence));
            }
            if (!tested.isEmpty()) {
                SelectionState everyone = SelectionState.allEligible(candidates);
                SelectionState now = offer == null
                        ? eligibility.apply(everyone, tested)
                        : eligibility.applyToOffer(everyone, tested);
                List<String> names =
                        now.steps().stream().map(Waterfall.Step::step).toList();
                names.stream().distinct().filter(name -> !rules.contains(name)).forEach(rules::add);
                int[] reasonOfStep =
                        names.stream().mapToInt(name -> rules.indexOf(name) + 1).toArray();
                Folder folder = eligibility.engine().folder();
                reasons = withhold(reasons, now, reasonOfStep, offer, release.recipients(), folder);
            }
        }
        if (rules.size() >= StateCode.CONTROL) {
            throw ShortlistException.invalid(
                    "The release has more than " + (StateCode.CONTROL - 1) + " consent rules to test. Revise it.");
        }
        long[] counts = CodeCounts.of(candidates.keep(reasons));
        further.stream()
                .map(Rule::title)
                .filter(name -> rules.contains(name) && counts[rules.indexOf(name) + 1] > 0)
                .forEach(name -> eligibility
                        .findings()
                        .warn(formatted(
                                "This export withheld %,d customer(s) by the rule %s, as the rule applies today.",
                                counts[rules.indexOf(name) + 1], Names.quote(name))));
        return new Retest(reasons, rules, Arrays.stream(counts).skip(1).sum());
    }

    /**
     * @param reasonOfStep for each step of {@code now}, the reason code of a customer whom that step removes
     * @param offer the offer whose recipients are tested; null to test all recipients
     */
    private static JavaRDD<byte[]> withhold(
            JavaRDD<byte[]> before,
            SelectionState now,
            int[] reasonOfStep,
            @Nullable String offer,
            Recipients recipients,
            Folder folder) {
        Candidates.Layout layout = now.candidates().layout();
        return Partitions.flatMap(before, now.codes(), (partition, earlier, codes) -> {
            byte[] reasons = earlier.clone();

            long firstRank = layout.firstRank(partition);
            recipients.forRanks(folder, firstRank, layout.lastRank(partition), recipient -> {
                int row = (int) (requireNonNull(recipient.rank()) - firstRank);
                if (reasons[row] == 0
                        && codes[row] != StateCode.ELIGIBLE
                        && (offer == null
                                || offer.equals(
                                        requireNonNull(recipient.given()).offer()))) {
                    reasons[row] = (byte) reasonOfStep[StateCode.stepOf(codes[row])];
                }
            });
            return List.of(reasons).iterator();
        });
    }
}
