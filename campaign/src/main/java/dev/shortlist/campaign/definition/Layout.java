package dev.shortlist.campaign.definition;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.collect.Maps;
import dev.shortlist.Names;
import dev.shortlist.Problems;
import dev.shortlist.ShortlistException;
import dev.shortlist.catalog.Ref;
import dev.shortlist.export.Csv;
import dev.shortlist.json.Fields;
import dev.shortlist.source.CsvSettings;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The format of a campaign's exported files.
 *
 * @param columns the columns by heading, in order; null to use the list's default columns
 * @param seeds the source of seed addresses (the sender's own staff), which are added to every file
 * @param filePer {@code offer} or {@code cell}
 */
public record Layout(
        @JsonProperty("separator") @Nullable String separator,
        @JsonProperty("encoding") @Nullable String encoding,
        @JsonProperty("columns") @Nullable Map<String, LayoutColumn> columns,
        @JsonProperty("seeds") @Nullable String seeds,
        @JsonProperty("file_per") @Nullable String filePer) {
    /** The list's own columns as plain CSV. */
    public static final Layout DEFAULT = new Layout(null, null, null, null, null);

    static final String BY_OFFER = "offer";
    static final String BY_CELL = "cell";
    private static final int MAX_COLUMNS = 200;

    static Layout read(Fields fields, KnownNames known) {
        Layout layout = new Layout(
                fields.parsed("separator", Layout::parseSeparator),
                fields.checked("encoding", name -> {
                    if (!CsvSettings.charset(name).canEncode()) {
                        throw ShortlistException.invalid(Names.quote(name) + " cannot be written. Try windows-1252.");
                    }
                }),
                fields.object("columns", columns -> readColumns(columns, known)),
                fields.checked("seeds", name -> Ref.source(name).requireAmong(known.sources())),
                fields.text("file_per"));
        if (layout.filePer != null && !List.of(BY_OFFER, BY_CELL).contains(layout.filePer)) {
            fields.problem("file_per", "file_per is offer or cell.");
        }
        return layout;
    }

    private static String parseSeparator(String text) {
        String separator = CsvSettings.separator(text);
        if (separator.matches("[\\p{L}\\p{N}.:+'=@-]")) {
            throw ShortlistException.invalid(Names.quote(text)
                    + " cannot be the separator, since it occurs in numbers, dates or formulas. Try | or ; or tab.");
        }
        return separator;
    }

    private static Map<String, LayoutColumn> readColumns(Fields fields, KnownNames known) {
        List<String> headings = fields.keys();
        Set<String> usable = headings.stream()
                .filter(heading -> !heading.isBlank() && Names.shorten(heading).equals(heading))
                .map(heading -> heading.toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
        if (headings.isEmpty() || headings.size() > MAX_COLUMNS) {
            fields.problem("give from 1 to " + MAX_COLUMNS + " columns, as in {CUST: id, ADDR: crm.address}.");
        } else if (usable.size() < headings.size()) {
            fields.problem("each column needs a heading of its own, on one line of up to 80 characters.");
        }
        Map<String, LayoutColumn> columns = new LinkedHashMap<>();
        for (String heading : headings) {
            LayoutColumn column = fields.isObject(heading)
                    ? fields.object(heading, Layout::readText)
                    : readReference(fields, heading, known);
            if (column != null) {
                columns.put(heading, column);
            }
        }
        return columns;
    }

    private static @Nullable LayoutColumn readReference(Fields fields, String heading, KnownNames known) {
        fields.required(heading);
        return fields.parsed(heading, text -> {
            LayoutColumn.Reference reference = LayoutColumn.Reference.parse(text);
            String source = reference.source();
            if (source != null && !known.sources().contains(source)) {
                throw ShortlistException.invalid("There is no source " + Names.quote(source) + ". "
                        + Names.hint(source, known.sources()) + " Put a name that has a dot in `backticks`.");
            }
            return reference;
        });
    }

    private static LayoutColumn readText(Fields fields) {
        if ((fields.node("constant") == null) == (fields.node("code") == null)) {
            fields.problem("give one of constant and code, as in {constant: MAIL} or {code: {bakery: B1, meat: M1}}.");
        }
        return LayoutColumn.of(
                fields.node("constant") == null ? null : fields.verbatim("constant"),
                fields.object("code", codes -> Maps.toMap(codes.keys(), codes::verbatim)));
    }

    /**
     * Describes each code column or {@code file_per} setting that does not fit the campaign. Each text continues a sentence that starts with "the layout".
     *
     * @param variants the offers and test cells that this layout is used for, out of {@code all} that the campaign has
     */
    List<String> faultsAgainst(List<Variant> variants, List<Variant> all) {
        List<String> faults = new ArrayList<>();
        if (BY_OFFER.equals(filePer) && variants.get(0).offer() == null) {
            faults.add(" has a file for each offer, and the campaign has no offers.");
        }
        List<String> names = all.stream()
                .flatMap(variant -> variant.names().stream())
                .distinct()
                .toList();
        givenColumns().forEach((heading, column) -> {
            if (column instanceof LayoutColumn.Code codes) {
                codes.code().keySet().stream()
                        .filter(name -> !names.contains(name))
                        .forEach(name -> faults.add("'s column " + heading + " has a code for " + Names.quote(name)
                                + ", which is not an offer or a cell. " + Names.hint(name, names)));
                List<String> lacking = variants.stream()
                        .filter(variant -> codes.of(variant).isEmpty())
                        .map(variant -> variant.names().get(0))
                        .toList();
                if (!lacking.isEmpty()) {
                    faults.add("'s column " + heading + " has no code for " + Names.list(lacking) + ". Add them.");
                }
            }
        });
        return faults;
    }

    boolean showsOffer() {
        return columns == null
                || references()
                        .anyMatch(reference ->
                                reference.source() == null && reference.column().equalsIgnoreCase("offer"));
    }

    public Csv csv() {
        return new Csv(
                separator == null ? Csv.PLAIN.separator() : separator.charAt(0),
                encoding == null ? Csv.PLAIN.encoding() : CsvSettings.charset(encoding));
    }

    /** Returns the layout's columns by heading, or the list's default columns {@code own} if the layout defines none. */
    public Map<String, LayoutColumn> columnsFor(List<String> own) {
        return columns != null ? columns : Maps.toMap(own, name -> new LayoutColumn.Reference(null, name));
    }

    /**
     * Adds a problem for each column that the layout takes from the list, such as the score, if the list has no such column.
     *
     * @param own the names of the list's columns
     */
    public void checkOwnColumns(List<String> own, Problems problems) {
        references()
                .filter(reference -> reference.source() == null)
                .forEach(reference -> problems.attempt(() -> reference.among(own)));
    }

    /** Returns the columns that an export looks up by customer key, such as addresses, grouped by source name. */
    public Map<String, List<String>> lookups() {
        return references()
                .filter(reference -> reference.source() != null)
                .distinct()
                .collect(Collectors.groupingBy(
                        LayoutColumn.Reference::source,
                        LinkedHashMap::new,
                        Collectors.mapping(LayoutColumn.Reference::column, Collectors.toList())));
    }

    /** Returns every source that an export reads for this layout: those it looks up columns in, and that of the seed addresses (the sender's own staff). */
    public Stream<Ref> sources() {
        return Stream.concat(lookups().keySet().stream(), Stream.ofNullable(seeds))
                .map(Ref::source);
    }

    /** Returns the headings of the layout's columns that hold the customer's key. */
    public List<String> headingsOfKey(String key) {
        return List.copyOf(Maps.filterValues(
                        givenColumns(),
                        column -> column instanceof LayoutColumn.Reference own
                                && own.source() == null
                                && !Names.matches(own.column(), List.of(key, "key"))
                                        .isEmpty())
                .keySet());
    }

    private Stream<LayoutColumn.Reference> references() {
        return givenColumns().values().stream()
                .filter(LayoutColumn.Reference.class::isInstance)
                .map(LayoutColumn.Reference.class::cast);
    }

    private Map<String, LayoutColumn> givenColumns() {
        return requireNonNullElse(columns, Map.of());
    }
}
