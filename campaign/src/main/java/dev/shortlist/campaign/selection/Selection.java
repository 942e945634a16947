package dev.shortlist.campaign.selection;

import com.google.common.primitives.Bytes;
import dev.shortlist.campaign.Campaign;
import dev.shortlist.campaign.ContactCap;
import dev.shortlist.campaign.Exclusion;
import dev.shortlist.campaign.Settings;
import dev.shortlist.campaign.release.Release;
import dev.shortlist.campaign.release.Releases;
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
     */
    public record Request(String name, Campaign campaign, Settings settings, LocalDate date, List<Release> history) {}

    /** The cap that holds for a campaign, if any does. */
    public static Optional<ContactCap> capOf(Campaign campaign, Settings settings) {
        return Optional.ofNullable(campaign.contactCap()).or(() -> Optional.ofNullable(settings.contactCap()));
    }

    /** The rules, in the order in which they are applied. The cut is last: any earlier, it would under-fill the list. */
    private static List<Rule> rules(Request request, CutRule cut, ScoringEngine engine, Releases releases) {
        Campaign campaign = request.campaign;
        Settings settings = request.settings;
        List<Rule> rules = new ArrayList<>();
        campaign.exclude().forEach(exclusion -> rules.add(rule(exclusion, engine, releases)));
        Optional.ofNullable(settings.holdout())
                .ifPresent(share -> rules.add(new HoldoutRule(share, settings.holdoutSalt())));
        capOf(campaign, settings)
                .ifPresent(cap ->
                        rules.add(new CapRule(cap, request.date, request.history, settings.pastContacts(), engine)));
        Optional.ofNullable(campaign.onePer()).ifPresent(column -> rules.add(new HouseholdRule(column)));
        rules.add(cut);
        return rules;
    }

    public static Selection of(
            Request request, Board board, Findings findings, ScoringEngine engine, Releases releases) {
        Campaign campaign = request.campaign;
        CutRule cut = new CutRule(campaign);
        List<Rule> rules = rules(request, cut, engine, releases);
        Board.Layout layout = board.layout();
        JavaRDD<byte[]> verdicts = board.partitions().map(partition -> new byte[layout.size(partition)]);
        for (int i = 0; i < rules.size(); i++) {
            int step = i;
            verdicts = board.keep(verdicts.zip(rules.get(step).judge(board, verdicts, findings))
                    .map(part -> {
                        byte[] after = part._1().clone();
                        for (int row = 0; row < after.length; row++) {
                            after[row] = after[row] == Verdict.ELIGIBLE && part._2()[row] != 0
                                    ? Verdict.removed(step, part._2()[row])
                                    : after[row];
                        }
                        return after;
                    }));
        }
        long selected = Tallies.ofVerdicts(verdicts)[Verdict.ELIGIBLE];
        long control = campaign.control() == null ? 0 : campaign.control().of(selected);
        if (control > 0) {
            verdicts = Draw.deal(
                    board, verdicts, "control:" + request.name, new long[] {control}, new byte[] {Verdict.CONTROL});
        }
        verdicts = intoCells(request, board, verdicts, selected - control);
        return new Selection(
                verdicts,
                cut.groupCutoffs(),
                waterfall(campaign, board, rules, Tallies.ofVerdicts(verdicts), cut.totals(), findings));
    }

    /** Marks as withheld the contacted customers whom these exclusions now remove. */
    public static JavaRDD<byte[]> withhold(
            List<Exclusion> exclusions,
            Board board,
            JavaRDD<byte[]> released,
            Findings findings,
            ScoringEngine engine,
            Releases releases) {
        JavaRDD<byte[]> verdicts = released;
        for (Exclusion exclusion : exclusions) {
            verdicts = verdicts.zip(rule(exclusion, engine, releases).judge(board, verdicts, findings))
                    .map(part -> {
                        byte[] after = part._1().clone();
                        for (int row = 0; row < after.length; row++) {
                            after[row] = Verdict.cellOf(after[row]) >= 0 && part._2()[row] != 0
                                    ? Verdict.WITHHELD
                                    : after[row];
                        }
                        return after;
                    });
        }
        return board.keep(verdicts);
    }

    public static long countWithheld(JavaRDD<byte[]> verdicts) {
        return Tallies.ofVerdicts(verdicts)[Verdict.WITHHELD];
    }

    private static Rule rule(Exclusion exclusion, ScoringEngine engine, Releases releases) {
        if (exclusion.where() != null) {
            return exclusion.consent()
                    ? new ConsentRule(exclusion, engine)
                    : new WhereRule(exclusion.name(), exclusion.where());
        }
        return exclusion.segment() != null
                ? new SegmentRule(exclusion, engine, releases)
                : new ReleaseRule(exclusion, engine, releases);
    }

    /** The last cell takes those who are left, so a campaign with one cell draws nothing. */
    private static JavaRDD<byte[]> intoCells(Request request, Board board, JavaRDD<byte[]> verdicts, long contacted) {
        int last = request.campaign.cellNames().size() - 1;
        JavaRDD<byte[]> dealt = last == 0
                ? verdicts
                : Draw.deal(
                        board,
                        verdicts,
                        "cells:" + request.name,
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
            Campaign campaign, Board board, List<Rule> rules, long[] counts, CutRule.Totals cut, Findings findings) {
        List<Waterfall.Step> steps = new ArrayList<>();
        long remaining = board.count();
        for (int step = 0; step < rules.size(); step++) {
            long unknown = counts[Verdict.removed(step, Verdict.UNKNOWN)];
            long removed = counts[Verdict.removed(step, Verdict.HIT)] + unknown;
            remaining -= removed;
            steps.add(new Waterfall.Step(rules.get(step).name(), removed, remaining, unknown));
        }
        Map<String, Long> cells = new LinkedHashMap<>();
        campaign.cellNames().forEach(name -> cells.put(name, counts[Byte.toUnsignedInt(Verdict.cell(cells.size()))]));
        if (cut.shortfall() > 0) {
            findings.warnings.add(
                    String.format(Locale.ROOT, "Too few are eligible: the cut asked for %,d more.", cut.shortfall()));
        } else if (remaining == 0) {
            findings.warnings.add("Too few are eligible: nobody is selected.");
        }
        Double cutoff = remaining == 0 ? null : (board.run().spec().ascending() ? -cut.worst() : cut.worst()) + 0.0;
        return new Waterfall(
                board.count(),
                steps,
                cutoff,
                new Waterfall.Ties(cut.tied(), cut.tiedSelected()),
                remaining,
                counts[Verdict.CONTROL],
                cells,
                findings.segmentSizes,
                findings.warnings);
    }
}
