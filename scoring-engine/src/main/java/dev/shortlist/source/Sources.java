package dev.shortlist.source;

import static java.util.Objects.requireNonNull;

import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.catalog.Definitions;
import dev.shortlist.catalog.Ref;
import dev.shortlist.catalog.Workspace;
import dev.shortlist.erasure.ErasedKeys;
import dev.shortlist.erasure.Erasures;
import dev.shortlist.spark.Spark;
import dev.shortlist.storage.Folder;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.functions;

/** The sources of a workspace, and the way from a definition to its rows. */
public final class Sources {

    private final Definitions<SourceDefinition> definitions;
    private final Workspace workspace;
    private final Spark spark;
    private final Erasures erasures;
    private final List<Connector> connectors;

    public Sources(Workspace workspace, Spark spark, List<Connector> connectors) {
        this.connectors = connectors;
        this.workspace = workspace;
        this.spark = spark;
        erasures = new Erasures(workspace);
        definitions = new Definitions<>(workspace.catalog(), "source", SourceDefinition.class, this::pins);
    }

    public Definitions<SourceDefinition> definitions() {
        return definitions;
    }

    public Erasures erasures() {
        return erasures;
    }

    /** Whether a row of a source's table is not that of an erased customer. */
    public Column isNotErased(Table table, SourceDefinition source) {
        ErasedKeys erased = source.key() == null
                ? ErasedKeys.NONE
                : erasures.of(source.entity()).keys();
        return erased.isEmpty() ? functions.lit(true) : erased.lacks(KeyColumn.of(table, table.requireKey()));
    }

    /** The same, for showing rows: nor does a column that is named like any source's key hold an erased one. */
    public Column namesNobodyErased(Table table) {
        return definitions.list().stream()
                .map(Definitions.Entry::definition)
                .filter(source -> source.key() != null && erasures.version(source.entity()) > 0)
                .flatMap(source -> Names.matches(requireNonNull(source.key()), table.columns()).stream()
                        .map(column -> erasures.of(source.entity()).keys().lacks(table.asText(column))))
                .distinct()
                .reduce(functions.lit(true), Column::and);
    }

    /** The names that the sources of an entity give its key. */
    public List<String> keyNames(String entity) {
        return definitions.list().stream()
                .map(Definitions.Entry::definition)
                .filter(source -> source.entity().equals(entity))
                .map(SourceDefinition::key)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }

    public Uploads uploads() {
        return new Uploads(workspace);
    }

    /** A source as it is defined now. */
    public Source resolve(String name) {
        return resolve(name, definitions.get(name), List.of());
    }

    /** Data that is given by its path. */
    public Source unnamed(SourceDefinition definition) {
        return new Source(
                null, definition, List.of(), workspace.catalog().zone().orElse(null));
    }

    /** What {@code current_date} means now. */
    public LocalDate today() {
        return workspace.catalog().today();
    }

    private Source resolve(String name, SourceDefinition definition, List<String> readers) {
        List<String> path = Stream.concat(readers.stream(), Stream.of(name)).toList();
        if (readers.contains(name)) {
            throw ShortlistException.invalid(
                    "Source " + name + " reads itself: " + String.join(" reads ", path) + ". Break the circle.");
        }
        Set<String> wanted = definition.inputNames();
        List<String> known = wanted.isEmpty()
                ? List.of()
                : Stream.concat(definitions.names().stream(), path.stream())
                        .distinct()
                        .toList();
        List<Source> named = known.stream()
                .filter(input -> wanted.contains(input.toLowerCase(Locale.ROOT)))
                .map(input -> resolve(input, path.contains(input) ? definition : definitions.get(input), path))
                .toList();
        return new Source(
                name,
                definition,
                named.stream().filter(input -> !shadows(input, named)).toList(),
                workspace.catalog().zone().orElse(null));
    }

    /** SQL ignores letter case. Of two names that it cannot tell apart, an uploaded file is never the one that is meant. */
    private static boolean shadows(Source input, List<Source> inputs) {
        return input.definition().upload() != null
                && inputs.stream()
                        .anyMatch(other -> other.definition().upload() == null
                                && requireNonNull(other.name()).equalsIgnoreCase(input.name()));
    }

    /** A name that is no source now may become one, or be a table of Spark's catalog. */
    private List<Ref> pins(String name, SourceDefinition definition) {
        return Stream.concat(
                        resolve(name, definition, List.of()).inputs().stream()
                                .map(input -> requireNonNull(input.name())),
                        definition.inputNames().stream())
                .map(Ref::source)
                .toList();
    }

    /** For a run, which reads it piece by piece. */
    public Table open(Source source) {
        return open(source, Connector.Purpose.RUN, Map.of());
    }

    /** For a job that reads all the pieces at once, as far as Spark has room. */
    public Table openWhole(Source source) {
        return open(source, Connector.Purpose.FULL_SCAN, Map.of());
    }

    /** @param snapshots see {@link Connector.Context} */
    public Table open(Source source, Connector.Purpose purpose, Map<String, SnapshotId> snapshots) {
        return open(source, new Connector.Context(spark.session(), purpose, this, snapshots));
    }

    /** The files and folders that any source reads. */
    public List<Folder> places() {
        return Stream.concat(
                        Stream.of(workspace.folder().resolve(Uploads.DIRECTORY)),
                        definitions.list().stream()
                                .flatMap(entry -> Source.of(entry.name(), entry.definition()).places().stream()))
                .toList();
    }

    public Table open(Source source, Connector.Context context) {
        Connector connector = connectors.stream()
                .filter(each -> each.accepts(source.definition()))
                .findFirst()
                .orElseThrow();
        Table table;
        try {
            table = connector.open(
                    source.zone() == null
                            ? source
                            : AsOf.today(
                                    source, source.dayOf(workspace.catalog().now())),
                    context);
        } catch (Exception e) {
            throw Spark.explain(e);
        }
        try {
            return table.as(source.definition(), source.zone());
        } catch (RuntimeException e) {
            table.close();
            throw e;
        }
    }
}
