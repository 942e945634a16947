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

/** Holds the source definitions of a workspace, and opens them as tables. */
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

    /** Returns a condition that is true for the rows whose key does not belong to an erased customer. */
    public Column isNotErased(Table table, SourceDefinition source) {
        ErasedKeys erased = source.key() == null
                ? ErasedKeys.NONE
                : erasures.of(source.entity()).keys();
        return erased.isEmpty() ? functions.lit(true) : erased.lacks(KeyColumn.of(table, table.requireKey()));
    }

    /** Returns a condition for displaying rows: no column that is named like any source's key holds the key of an erased customer. */
    public Column namesNobodyErased(Table table) {
        return definitions.list().stream()
                .map(Definitions.Entry::definition)
                .filter(source -> source.key() != null && erasures.version(source.entity()) > 0)
                .flatMap(source -> Names.matches(requireNonNull(source.key()), table.columns()).stream()
                        .map(column -> erasures.of(source.entity()).keys().lacks(table.asText(column))))
                .distinct()
                .reduce(functions.lit(true), Column::and);
    }

    /** Returns the distinct key column names of all the sources of an entity. */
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
        return new Uploads(workspace.catalog(), workspace.folder());
    }

    /** A source as it is defined now. */
    public Source resolve(String name) {
        return resolve(name, definitions.get(name), List.of());
    }

    /** Returns a source with no name, for data that the user gave by its path. */
    public Source unnamed(SourceDefinition definition) {
        return new Source(
                null, definition, List.of(), workspace.catalog().zone().orElse(null));
    }

    /** Returns the workspace's current date, which is the value of {@code current_date}. */
    public LocalDate today() {
        return workspace.catalog().today();
    }

    private Source resolve(String name, SourceDefinition definition, List<String> readers) {
        List<String> path = Stream.concat(readers.stream(), Stream.of(name)).toList();
        if (readers.contains(name)) {
            throw ShortlistException.invalid("Source " + name + " reads itself: " + String.join(" reads ", path)
                    + ". Change one of these queries to remove the cycle.");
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

    /** Whether {@code input} is an upload whose name matches a non-upload's, ignoring case. SQL ignores case, and the non-upload wins. */
    private static boolean shadows(Source input, List<Source> inputs) {
        return input.definition().upload() != null
                && inputs.stream()
                        .anyMatch(other -> other.definition().upload() == null
                                && requireNonNull(other.name()).equalsIgnoreCase(input.name()));
    }

    /** Returns the sources that a definition depends on. Every table name in its query counts, since a source of that name may be defined later. */
    private List<Ref> pins(String name, SourceDefinition definition) {
        return Stream.concat(
                        resolve(name, definition, List.of()).inputs().stream()
                                .map(input -> requireNonNull(input.name())),
                        definition.inputNames().stream())
                .map(Ref::source)
                .toList();
    }

    /** Opens a source for a scoring run, which reads it a limited number of partitions at a time. */
    public Table open(Source source) {
        return open(source, Connector.Purpose.RUN, Map.of());
    }

    /** Opens a source for a job that reads as many partitions at once as Spark can. */
    public Table openWhole(Source source) {
        return open(source, Connector.Purpose.FULL_SCAN, Map.of());
    }

    /** @param snapshots the Delta or Iceberg snapshots to read in place of the current state; see {@link Connector.Context} */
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
