package dev.shortlist.campaign.layout;

import static dev.shortlist.Texts.formatted;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.ImmutableMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimap;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.definition.FileGroup;
import dev.shortlist.campaign.definition.Layout;
import dev.shortlist.campaign.definition.LayoutColumn;
import dev.shortlist.campaign.eligibility.OptOuts;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.erasure.ErasedKeys;
import dev.shortlist.key.Keys;
import dev.shortlist.source.KeyColumn;
import dev.shortlist.source.Table;
import dev.shortlist.spark.Spark;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.RowWriter;
import dev.shortlist.storage.StoredRows;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * A layout's seeds: the sender's own people, who are added to every file to check that the message arrives. Seeds are frozen with
 * the release, so approval covers them.
 *
 * @param wanted by heading, the column that fills it for customers; the seeds' source may have either name
 * @param keyName the name of the customers' key
 * @param fields first the text of the seed's key, under the name of its column, and then every column of the source
 */
public record Seeds(Map<String, String> wanted, String keyName, List<Field> fields, List<@Nullable Object[]> rows) {
    /** Contact caps do not apply to seeds, so this limit keeps them from being used to send a second list. */
    private static final int MAX_ROWS = 1000;

    /** The prefix of each stored column's name, which keeps an erasure from mistaking a column for a rank or a score. */
    private static final String STORED = "seed_";

    private static final Set<String> ONLY_OF_CUSTOMERS = Set.of("score", "rank", Release.CELL, Release.OFFER);

    /** Returns the seed addresses (the sender's own staff) stored with the release. If none were stored, they are read from their source as it is now. */
    public static Seeds of(ScoringEngine engine, Release release, FileGroup group) {
        List<String> own = release.columns(engine);
        Layout layout = group.layout();
        Map<String, String> wanted = new LinkedHashMap<>();
        layout.columnsFor(own).forEach((heading, column) -> {
            if (column instanceof LayoutColumn.Reference from
                    && (from.source() != null || !ONLY_OF_CUSTOMERS.contains(from.among(own)))) {
                wanted.put(heading, from.source() == null ? from.among(own) : from.column());
            }
        });
        Seeds none = new Seeds(wanted, own.get(0), List.of(new Field("", Field.Type.TEXT)), List.of());
        StoredRows frozen = release.frozen().seedsOf(group);
        Seeds all = none;
        if (frozen != null) {
            List<@Nullable Object[]> rows = new ArrayList<>();
            frozen.in(engine.folder()).forEach(rows::add);
            List<Field> fields = Lists.transform(
                    frozen.fields(), field -> field.named(field.name().substring(STORED.length())));
            all = none.with(fields, rows);
        } else if (layout.seeds() != null) {
            all = Lookup.using(engine, layout.seeds(), table -> table.read(() -> none.read(table)));
        }
        ErasedKeys erased = engine.erasures().of(release.entity()).keys();
        return all.with(
                all.fields,
                all.rows.stream().filter(row -> !erased.contains(row[0])).toList());
    }

    private Seeds read(Table table) {
        List<Field> columns = table.columns().stream()
                .map(name -> Field.of(name, table.type(name)))
                .toList();
        Optional<String> key = columnOf(keyName, table.columns())
                .or(() -> Optional.ofNullable(table.key()).filter(name -> !name.equals(Table.ROW_NUMBER)));
        Column keyText = functions.coalesce(
                key.map(Spark::column).orElse(functions.lit("")).cast(DataTypes.StringType), functions.lit(""));
        List<Row> found = table.rows()
                .select(Stream.concat(
                                Stream.of(keyText),
                                columns.stream()
                                        .map(field -> Spark.column(field.name()).cast(field.sparkType())))
                        .toArray(Column[]::new))
                .takeAsList(MAX_ROWS + 1);
        if (found.size() > MAX_ROWS) {
            throw ShortlistException.tooLarge(formatted(
                    "It has more than %,d rows, which is the limit for seeds. Name a smaller source.", MAX_ROWS));
        }
        Seeds seeds = with(
                Stream.concat(Stream.of(new Field(key.orElse(""), Field.Type.TEXT)), columns.stream())
                        .toList(),
                found.stream()
                        .sorted(Comparator.comparing(row -> row.mkString("\0")))
                        .map(row -> IntStream.range(0, row.size())
                                .mapToObj(row::get)
                                .toArray())
                        .toList());
        if (seeds.blankHeadings().size() == wanted.size()) {
            throw ShortlistException.invalid("The seed rows would be blank."
                    + " Name the source's columns like the layout's: "
                    + Names.list(wanted.keySet()) + ".");
        }
        return seeds;
    }

    /** Leaves out the seed addresses (the sender's own staff) who match a consent rule: by their key, by a column of theirs, or as a customer of the run. */
    public Seeds without(List<OptOuts> rules, Candidates candidates) {
        List<@Nullable Object[]> kept = new ArrayList<>(rows);
        for (OptOuts rule : rows.isEmpty() ? List.<OptOuts>of() : rules) {
            String matchOn = rule.matchOn();
            int place = matchOn == null
                    ? 0
                    : columnOf(matchOn, names()).map(this::placeOf).orElse(-1);
            Multimap<String, String> inRun = matchOn == null ? ImmutableMultimap.of() : keptValues(candidates, matchOn);
            Function<@Nullable Object[], Stream<String>> keys = row -> Stream.concat(
                    Stream.ofNullable(place < 0 ? null : row[place])
                            .map(Object::toString)
                            .filter(key -> !key.isBlank()),
                    inRun.get(Keys.loose(String.valueOf(row[0]))).stream());
            Set<String> optedOut = rule.among(kept.stream().flatMap(keys).toList());
            kept.removeIf(row -> keys.apply(row).anyMatch(optedOut::contains));
        }
        return with(fields, kept);
    }

    /** By normalised key, the value that the run stored in a column for each seed address (the sender's own staff) who is also a customer of the run. */
    private Multimap<String, String> keptValues(Candidates candidates, String column) {
        Table run = candidates.table();
        Column key = Keys.loose(Spark.column(run.requireKey()).cast(DataTypes.StringType));
        Column value = KeyColumn.of(run, run.column(column)).cast(DataTypes.StringType);
        List<String> seeds = rows.stream()
                .map(row -> String.valueOf(row[0]))
                .filter(text -> !text.isBlank())
                .map(Keys::loose)
                .toList();
        Multimap<String, String> values = HashMultimap.create();
        run.rows()
                .where(key.isInCollection(seeds).and(value.isNotNull()))
                .select(key, value)
                .collectAsList()
                .forEach(row -> values.put(row.getString(0), row.getString(1)));
        return values;
    }

    public StoredRows store(Folder folder, String file) {
        List<Field> stored = Lists.transform(fields, field -> field.named(STORED + field.name()));
        try (RowWriter writer = new RowWriter(folder, file, StoredRows.stored(stored), 0)) {
            rows.forEach(writer::write);
            return new StoredRows(stored, List.of(writer.part()));
        }
    }

    /** The position in a row of the column that fills a heading of the export file, if the source of the seed addresses has one. */
    Optional<Integer> placeFor(String heading) {
        String column = wanted.get(heading);
        return Stream.of(heading, column, keyName.equals(column) ? fields.get(0).name() : null)
                .filter(name -> column != null && name != null)
                .flatMap(name -> onlyMatch(name, names()).stream())
                .findFirst()
                .map(this::placeOf);
    }

    List<String> blankHeadings() {
        return wanted.keySet().stream()
                .filter(heading -> placeFor(heading).isEmpty())
                .toList();
    }

    /** Finds a customer column in the source of the seed addresses (the sender's own staff), under one of its export headings or under its own name. */
    private Optional<String> columnOf(String column, List<String> names) {
        return Stream.concat(Maps.filterValues(wanted, column::equalsIgnoreCase).keySet().stream(), Stream.of(column))
                .flatMap(name -> onlyMatch(name, names).stream())
                .findFirst();
    }

    private static Optional<String> onlyMatch(String name, List<String> names) {
        List<String> found = Names.matches(name, names);
        return found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
    }

    private List<String> names() {
        return Lists.transform(fields.subList(1, fields.size()), Field::name);
    }

    private int placeOf(String name) {
        return 1 + names().indexOf(name);
    }

    private Seeds with(List<Field> otherFields, List<@Nullable Object[]> otherRows) {
        return new Seeds(wanted, keyName, otherFields, otherRows);
    }
}
