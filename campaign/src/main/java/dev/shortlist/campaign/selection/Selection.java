package dev.shortlist.campaign.selection;

import com.google.common.primitives.Bytes;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.Campaign;
import dev.shortlist.campaign.Exclusion;
import dev.shortlist.campaign.Settings;
import dev.shortlist.campaign.release.Release;
import dev.shortlist.campaign.release.Releases;
import dev.shortlist.campaign.release.Withholding;
import dev.shortlist.engine.ScoringEngine;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;

/**
 * A campaign applied to a run: a {@link Verdict} for each customer, held on the executors, and the waterfall.
 *
 * @param groupCutoffs by customer, the cutoff of their group; empty arrays if the cut has no groups
 */
public record Selection(JavaRDD<byte[]> verdicts, JavaRDD<double[]> groupCutoffs, Waterfall waterfall) {
    /**
     * All that decides a selection besides the run.
     *
     * @param history the releases that count towards the cap
     * @param withheld from the earlier revisions for this date
     */
    public record Request(
            String name,
            Campaign campaign,
            Settings settings,
            LocalDate date,
            List<Release> history,
            List<Withholding> withheld) {
        /** Each send date has draws of its own, or the same customers would be the controls week after week. */
        String salt(String draw) {
            return draw + ":" + name + ":" + date;
        }
    }

    /** The rules, in the order in which they are applied. The cut is last: any earlier, it would under-fill the list. */
    private static List<Rule> rules(Request request, CutRule cut, ScoringEngine engine, Releases releases) {
        Campaign campaign = request.campaign;
        Settings settings = request.settings;
        List<Exclusion> exclusions = settings.exclusionsOf(campaign);
        if (exclusions.size() > Exclusion.MOST) {
            throw ShortlistException.invalid("The campaign and the workspace have " + exclusions.size()
                    + " exclusions together, and the limit is " + Exclusion.MOST + ". Join some filters with or.");
        }
        List<Rule> rules = new ArrayList<>(exclusionRules(exclusions, request.withheld, engine, releases));
        Optional.ofNullable(settings.holdout())
                .ifPresent(share -> rules.add(new HoldoutRule(share, settings.holdoutSalt())));
        if (!settings.capsOf(campaign).isEmpty()) {
            rules.add(new CapRule(request, engine, releases));
        }
        Optional.ofNullable(campaign.onePer()).ifPresent(column -> rules.add(new HouseholdRule(column)));
        rules.add(cut);
        return rules;
    }

    /** The exclusions as rules, after the two that any consent brings with it. */
    static List<Rule> exclusionRules(
            List<Exclusion> exclusions, List<Withholding> withheld, ScoringEngine engine, Releases releases) {
        CurrentSource source = new CurrentSource(engine);
        List<Rule> rules = new ArrayList<>();
        if (!withheld.isEmpty()) {
            rules.add(new WithheldRule(withheld, engine));
        }
        Stream.concat(
                        exclusions.stream().filter(Exclusion::readsRunSource),
                        exclusions.stream().filter(Exclusion::consent))
                .findFirst()
                .ifPresent(consent -> rules.add(new PresenceRule(consent, source)));
        for (Exclusion exclusion : exclusions) {
            String where = exclusion.where();
            if (where != null) {
                rules.add(
                        exclusion.consent()
                                ? new ConsentRule(exclusion, source)
                                : new WhereRule(exclusion.name(), where));
            } else {
                rules.add(
                        exclusion.segment() != null
                                ? new SegmentRule(exclusion, engine)
                                : new ReleaseRule(exclusion, engine, releases));
            }
        }
        return rules;
    }

    public static Selection of(
            Request request, Board board, Findings findings, ScoringEngine engine, Releases releases) {
        Campaign campaign = request.campaign;
        if (request.settings.exclusionsOf(campaign).stream().noneMatch(Exclusion::consent)) {
            findings.warn(
                    "There is no consent rule, so nobody is left out for having opted out. Mark an exclusion with consent: true.");
        }
        CutRule cut = new CutRule(campaign);
        List<Waterfall.Step> steps = new ArrayList<>();
        JavaRDD<byte[]> verdicts = board.filled((byte) Verdict.ELIGIBLE);
        long remaining = board.count();
        for (Rule rule : rules(request, cut, engine, releases)) {
            JavaRDD<byte[]> answers = board.keep(rule.judge(board, verdicts, findings));
            long[] counts = Tallies.ofEligible(verdicts, answers);
            long removed = remaining - counts[0];
            if (removed > 0 || rule.isShownWhenIdle()) {
                verdicts = board.keep(removing(verdicts, answers, steps.size()));
                remaining -= removed;
                steps.add(new Waterfall.Step(
                        rule.name(), removed, remaining, counts[Verdict.UNKNOWN], counts[Verdict.LOOSE]));
            }
        }
        long control = campaign.controlsAmong(remaining);
        if (control > 0) {
            verdicts = Draw.deal(
                    board, verdicts, request.salt("control"), new long[] {control}, new byte[] {Verdict.CONTROL});
        }
        verdicts = intoCells(request, board, verdicts, remaining - control);
        return new Selection(verdicts, cut.groupCutoffs(), waterfall(campaign, board, steps, verdicts, cut, findings));
    }

    private static JavaRDD<byte[]> removing(JavaRDD<byte[]> verdicts, JavaRDD<byte[]> answers, int step) {
        return verdicts.zip(answers).map(part -> {
            byte[] after = part._1().clone();
            for (int row = 0; row < after.length; row++) {
                if (after[row] == Verdict.ELIGIBLE && part._2()[row] != 0) {
                    after[row] = Verdict.removed(step, part._2()[row]);
                }
            }
            return after;
        });
    }

    /** The last cell takes those who are left, so a campaign with one cell draws nothing. */
    private static JavaRDD<byte[]> intoCells(Request request, Board board, JavaRDD<byte[]> verdicts, long contacted) {
        int last = request.campaign.cellNames().size() - 1;
        JavaRDD<byte[]> dealt = last == 0
                ? verdicts
                : Draw.deal(
                        board,
                        verdicts,
                        request.salt("cells"),
                        Arrays.copyOf(
                                Draw.apportion(
                                        contacted,
                                        List.copyOf(request.campaign.cells().values())),
                                last),
                        Bytes.toArray(
                                IntStream.range(0, last).mapToObj(Verdict::cell).toList()));
        return board.keep(dealt.map(part -> {
            byte[] after = part.clone();
            for (int row = 0; row < after.length; row++) {
                after[row] = after[row] == Verdict.ELIGIBLE ? Verdict.cell(last) : after[row];
            }
            return after;
        }));
    }

    private static Waterfall waterfall(
            Campaign campaign,
            Board board,
            List<Waterfall.Step> steps,
            JavaRDD<byte[]> verdicts,
            CutRule cut,
            Findings findings) {
        long selected = steps.get(steps.size() - 1).remaining();
        long[] counts = Tallies.ofVerdicts(verdicts);
        Map<String, Long> cells = new LinkedHashMap<>();
        campaign.cellNames().forEach(name -> cells.put(name, counts[Byte.toUnsignedInt(Verdict.cell(cells.size()))]));
        CutRule.Totals totals = cut.totals();
        if (totals.shortfall() > 0) {
            findings.warn(String.format(
                    Locale.ROOT, "Too few are eligible: the cut asked for %,d more.", totals.shortfall()));
        } else if (selected == 0) {
            findings.warn("Too few are eligible: nobody is selected.");
        }
        Groups groups = campaign.per() == null
                ? null
                : Groups.of(campaign, board, verdicts, cut.groupCutoffs(), steps.size() - 1);
        double cutoff = (board.run().spec().ascending() ? -totals.worst() : totals.worst()) + 0.0;
        return new Waterfall(
                board.count(),
                steps,
                selected == 0 || groups != null ? null : cutoff,
                groups != null ? null : new Waterfall.Ties(totals.tied(), totals.tiedSelected()),
                groups == null ? null : groups.largest(),
                groups == null ? null : groups.count(),
                selected,
                counts[Verdict.CONTROL],
                campaign.costOf(selected - counts[Verdict.CONTROL]),
                cells,
                findings.segmentSizes(),
                findings.warnings);
    }
}
