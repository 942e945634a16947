package dev.shortlist.campaign.measure;

import static dev.shortlist.Texts.formatted;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.shortlist.Message;
import dev.shortlist.Names;
import dev.shortlist.Remedy;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.campaign.join.RddCache;
import dev.shortlist.campaign.ledger.Confirmation;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.export.Destination;
import dev.shortlist.export.Manifest;
import dev.shortlist.export.OutgoingList;
import dev.shortlist.export.Written;
import dev.shortlist.segment.SegmentDefinition;
import dev.shortlist.source.Source;
import dev.shortlist.source.Table;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.RowSource;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Writes a training set: a segment's rows as of some past days, each labelled by whether the customer had an outcome in the days after. */
public record TrainingSetExporter(ScoringEngine engine) {
    private record DayOfRows(TrainingSet.Day totals, LabelledRows writer, List<LabelledRows.Part> parts) {}

    /**
     * @param despiteWarnings NOT_GIVEN refuses a training set that has warnings, for a user who would not see them beside the file
     * @param leaving a callback that runs in the commit, before the rows become visible at a destination
     */
    public TrainingSet export(
            TrainingRequest request,
            Confirmation despiteWarnings,
            List<Destination> destinations,
            BiConsumer<Destination, Written> leaving) {
        SegmentDefinition segment = engine.segments().get(request.segment());
        Source source = engine.sources().resolve(segment.source());
        if (source.definition().key() == null) {
            throw ShortlistException.invalid("Segment " + request.segment()
                    + " has no key, so its rows cannot be matched with outcomes. Set the key of its source.");
        }
        List<String> cautions = request.check(segment, source, engine.catalog().today());
        return engine.committer().run(attempt -> {
            List<String> warnings = new ArrayList<>(cautions);
            String directory = attempt.scratch(Releases.DIRECTORY + "/");
            List<DayOfRows> days = Outcomes.read(
                    engine,
                    request.measure().outcomes(),
                    source.definition().entity(),
                    outcomes -> label(request, segment, source, outcomes, directory, warnings));
            List<TrainingSet.Day> totals = Lists.transform(days, DayOfRows::totals);
            long count = totals.stream().mapToLong(TrainingSet.Day::count).sum();
            BitSet texts = new BitSet();
            days.forEach(day -> day.parts.forEach(part -> texts.or(part.texts())));
            RowSource rows = RowSource.concat(Lists.transform(days, day -> day.writer.read(day.parts, texts)).stream()
                    .toList());
            OutgoingList list = OutgoingList.of(rows, count, new Manifest.Subject(request.segment() + "-dataset"));
            List<Written> files = destinations.stream()
                    .map(destination -> destination.write(list, (written, publish) -> {
                        if (written.guardedCells() > 0) {
                            warnings.add(formatted(
                                    "%,d cells got a leading ', so that no spreadsheet runs them as formulas. That changes their categories, so train on Parquet.",
                                    written.guardedCells()));
                        }
                        if (despiteWarnings == Confirmation.NOT_GIVEN && !warnings.isEmpty()) {
                            throw ShortlistException.invalid(Message.of(
                                    warnings.stream().distinct().collect(joining(" "))
                                            + " To download it all the same, ",
                                    Remedy.flag("confirm")));
                        }
                        Destination.Gate.committing(attempt, file -> leaving.accept(destination, file))
                                .pass(written, publish);
                    }))
                    .toList();
            return new TrainingSet(
                    request.segment(),
                    count,
                    totals.stream().mapToLong(TrainingSet.Day::positives).sum(),
                    totals,
                    Lists.transform(rows.fields(), Field::name),
                    files.get(0).checksum(),
                    warnings.stream().distinct().toList());
        });
    }

    private List<DayOfRows> label(
            TrainingRequest request,
            SegmentDefinition segment,
            Source source,
            Table outcomeRows,
            String directory,
            List<String> warnings) {
        List<DayOfRows> days = new ArrayList<>();

        for (LocalDate day : request.asOf()) {
            LocalDate first = day.plusDays(1);
            LocalDate last = day.plusDays(request.days());
            Outcomes.Criteria criteria = request.measure().criteria(outcomeRows, first, last, new ArrayList<>());
            try (RddCache cache = new RddCache();
                    Outcomes outcomes = new Outcomes(engine, request.measure().outcomes(), outcomeRows, criteria)) {
                String subject = "segment " + request.segment() + " as of " + day;
                FeatureRows features = FeatureRows.read(engine, segment, source, day, cache);
                features.checkLeftOut(subject, warnings);
                if (features.records().count() == 0) {
                    throw ShortlistException.invalid("There is nobody in " + subject
                            + ". Choose another day, or check that its source has been loaded.");
                }
                LabelledRows writer = new LabelledRows(
                        engine.folder(), directory, withLabels(features.fields(), source), features.untyped(), day);
                List<LabelledRows.Part> parts = outcomes.joinedTo(List.of(features.records()), warnings)
                        .map(writer::write)
                        .collect();
                parts.stream()
                        .map(LabelledRows.Part::tally)
                        .reduce(new OutcomeTally(), OutcomeTally::add)
                        .checked(outcomes, subject, warnings);
                long positives =
                        parts.stream().mapToLong(LabelledRows.Part::positives).sum();
                long count = features.records().count();
                if (positives == 0 || positives == count) {
                    warnings.add("Every label of " + day + " is " + Long.signum(positives)
                            + ". Check the response filter, and the outcomes from " + first + " to " + last + ".");
                }
                days.add(new DayOfRows(
                        new TrainingSet.Day(day, requireNonNull(outcomes.aroundWindow(warnings)), count, positives),
                        writer,
                        parts));
            }
        }
        return days;
    }

    private static List<Field> withLabels(List<Field> features, Source source) {
        for (Field added : LabelledRows.ADDED) {
            if (features.stream().anyMatch(field -> field.name().equalsIgnoreCase(added.name()))) {
                throw ShortlistException.invalid(
                        "A training set adds the column " + Names.quote(added.name()) + ", and " + source.title()
                                + " has one already. Rename that column, or leave it out of the source's columns.");
            }
        }
        return Stream.concat(features.stream(), LabelledRows.ADDED.stream()).toList();
    }
}
