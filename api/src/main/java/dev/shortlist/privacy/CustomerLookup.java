package dev.shortlist.privacy;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.shortlist.Message;
import dev.shortlist.Names;
import dev.shortlist.Remedy;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.definition.Settings;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.campaign.release.Explainer;
import dev.shortlist.campaign.release.Explanation;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.model.Input;
import dev.shortlist.run.rank.Scores;
import dev.shortlist.run.store.Run;
import dev.shortlist.source.SourceDefinition;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gathers a {@link CustomerRecord} from the stored files, with no Spark job. */
public record CustomerLookup(ScoringEngine engine, Releases releases, String entity, String key) {

    /** @param everyColumn whether to show also the columns of an upload that its source's {@code columns} setting hides */
    public CustomerRecord find(Settings settings, boolean everyColumn) {
        boolean erased = engine.erasures().of(entity).keys().contains(key);
        List<Run> runs = erased ? List.of() : engine.runs().ofEntity(entity);
        List<CustomerRecord.Score> scores =
                runs.parallelStream().flatMap(run -> score(run).stream()).toList();
        Map<Long, CustomerRecord.Score> byRun = Maps.uniqueIndex(scores, CustomerRecord.Score::run);
        List<Map.Entry<Release, Explanation>> decisions = (erased ? List.<Release>of() : releases.ofEntity(entity))
                .parallelStream()
                        .flatMap(release ->
                                decision(release, byRun.get(release.frozen().run()))
                                        .map(found -> Map.entry(release, found))
                                        .stream())
                        .toList();
        List<String> unread = new ArrayList<>();
        return new CustomerRecord(
                key,
                entity,
                erased,
                !erased
                        && settings.heldOut()
                                .filter(holdout -> holdout.ofKeys().test(key))
                                .isPresent(),
                scores,
                runs.parallelStream()
                        .filter(run -> !byRun.containsKey(run.id()))
                        .flatMap(run -> reject(run).stream())
                        .toList(),
                runs.parallelStream()
                        .filter(run -> byRun.containsKey(run.id()) && run.spec().hasModel())
                        .flatMap(run -> sampled(run).stream())
                        .toList(),
                decisions.stream()
                        .map(each -> new CustomerRecord.Decided(
                                each.getKey().campaign(),
                                each.getKey().date(),
                                each.getKey().status(),
                                each.getValue()))
                        .toList(),
                decisions.stream()
                        .flatMap(each -> contact(each.getKey(), each.getValue()).stream())
                        .toList(),
                decisions.stream()
                        .filter(each -> each.getValue().outcome().equals("undelivered"))
                        .flatMap(each -> contact(each.getKey(), each.getValue()).stream())
                        .toList(),
                erased ? List.of() : uploads(everyColumn, unread),
                unread);
    }

    private Optional<CustomerRecord.Score> score(Run run) {
        if (run.ranking() == null) {
            return Optional.empty();
        }
        Scores scores = run.customers(engine.folder());
        return scores.find(key)
                .map(row -> new CustomerRecord.Score(
                        run.id(),
                        run.spec().segmentName(),
                        run.spec().modelTitle(),
                        run.asOf(),
                        run.spec().hasModel() ? (Double) row[Scores.SCORE] : null,
                        run.spec().hasModel() ? (Long) row[Scores.RANK] : null,
                        scores.rows().byName(row, Scores.FIRST_KEPT)));
    }

    private Optional<CustomerRecord.Rejection> reject(Run run) {
        return Optional.ofNullable(run.result())
                .flatMap(result -> result.rejects().find(engine.folder(), key))
                .map(row -> new CustomerRecord.Rejection(
                        run.id(),
                        run.spec().modelTitle(),
                        run.asOf(),
                        String.valueOf(row[1]),
                        String.valueOf(row[2]),
                        (String) row[3]));
    }

    private Optional<CustomerRecord.Sampled> sampled(Run run) {
        return Optional.ofNullable(run.ranked().sample())
                .flatMap(sample -> sample.find(engine.folder(), key))
                .map(row -> {
                    List<Input> inputs =
                            engine.models().files().load(run.spec().sha256()).inputs();
                    Map<String, @Nullable String> values = new LinkedHashMap<>();
                    IntStream.range(0, inputs.size())
                            .forEach(input -> values.put(inputs.get(input).name(), (String) row[1 + input]));
                    return new CustomerRecord.Sampled(run.id(), values);
                });
    }

    /** @param scored the customer's score in the release's run; null if that run has no score for them */
    private Optional<Explanation> decision(Release release, CustomerRecord.@Nullable Score scored) {
        if (scored != null && scored.score() != null && !release.pruned()) {
            return Optional.of(new Explainer(release, key, engine)
                    .explainAt(new Explanation.Standing(scored.score(), requireNonNull(scored.rank()))));
        } else if (scored == null
                && !release.pruned()
                && release.frozen().rescued().isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new Explainer(release, key, engine).explain())
                .filter(found ->
                        !List.of("not_selected", "outside_segment", "rejected").contains(found.outcome()));
    }

    /** Returns the customer's contact in a release, if any. A cancelled release still counts as a contact if its list was exported. */
    private static Optional<CustomerRecord.Contact> contact(Release release, Explanation found) {
        String cell = null;
        if (found.details() instanceof Explanation.Selected selected
                && !selected.cell().equals(Campaign.CONTROL)) {
            cell = selected.cell();
        } else if (found.details() instanceof Explanation.Withheld withheld && withheld.exported()) {
            cell = withheld.cell();
        }
        String offer = found.choice() == null ? null : found.choice().offer();
        return cell == null || (release.state().isFinal() && release.exports().isEmpty())
                ? Optional.empty()
                : Optional.of(new CustomerRecord.Contact(
                        release.id(),
                        release.campaign(),
                        release.date(),
                        offer,
                        cell,
                        release.frozen().campaign().channelOf(offer),
                        release.exportedAt()));
    }

    private List<CustomerRecord.UploadedRow> uploads(boolean everyColumn, List<String> unread) {
        UploadedFiles files = new UploadedFiles(engine, entity);
        List<CustomerRecord.UploadedRow> rows = new ArrayList<>();
        for (UploadedFiles.Upload upload : files.list()) {
            SourceDefinition definition = upload.definition();
            String source = upload.source();
            if (definition != null && source != null) {
                SourceDefinition today =
                        engine.sources().definitions().findDefinition(source).orElse(definition);
                Predicate<String> shown =
                        everyColumn ? column -> true : offeredBy(definition).and(offeredBy(today));
                try {
                    files.rowsOf(upload.file().path(), definition, key::equals)
                            .read()
                            .forEach(row -> rows.add(new CustomerRecord.UploadedRow(
                                    source, !upload.current(), Maps.filterKeys(row, shown::test))));
                } catch (ShortlistException e) {
                    unread.add((upload.current() ? "The file" : "A replaced file") + " of source " + source + ": "
                            + e.message().shownWith(Message.Clearance.EVERYONE, Remedy::inPlainWords));
                }
            }
        }
        files.naming(key::equals)
                .forEach(source -> unread.add("The file of " + source
                        + " has this key outside its key column, so those rows may belong to another customer."));
        return rows;
    }

    private static Predicate<String> offeredBy(SourceDefinition source) {
        List<String> offered = source.columns();
        return column -> offered == null || !Names.matches(column, offered).isEmpty();
    }
}
