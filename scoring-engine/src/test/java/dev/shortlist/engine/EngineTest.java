package dev.shortlist.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.shortlist.catalog.Workspace;
import dev.shortlist.json.Fields;
import dev.shortlist.json.Json;
import dev.shortlist.model.Pmml;
import dev.shortlist.model.load.ModelFile;
import dev.shortlist.registry.RankOverrides;
import dev.shortlist.run.RunRequest;
import dev.shortlist.run.rank.Ranker;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.RunSpec;
import dev.shortlist.segment.SegmentDefinition;
import dev.shortlist.source.SourceDefinition;
import dev.shortlist.source.jdbc.JdbcTable;
import dev.shortlist.spark.Spark;
import dev.shortlist.storage.StoredRows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A fresh workspace for each test, on one real Spark for them all. */
public abstract class EngineTest {
    /**
     * Its ranges are so small that a few hundred rows are ranked by several tasks. It generates no code and replans nothing, since for so
     * few rows that takes most of a query's time. The tests that start a process of their own run with Spark's usual settings.
     */
    public static final Spark SPARK = new Spark(
            "local[2]",
            Map.of(
                    Ranker.MIN_RANGES,
                    "5",
                    JdbcTable.PIECE_ROWS,
                    "1000",
                    "spark.sql.shuffle.partitions",
                    "2",
                    "spark.sql.codegen.wholeStage",
                    "false",
                    "spark.sql.codegen.factoryMode",
                    "NO_CODEGEN",
                    "spark.sql.adaptive.enabled",
                    "false",
                    "spark.broadcast.compress",
                    "false"));

    @TempDir
    protected Path directory;

    protected ScoringEngine engine;

    /** Gives this test Spark's usual settings, under which it generates code and reads Parquet in column batches. */
    protected static void generateCode() {
        setCodeGeneration(true, "FALLBACK");
    }

    private static void setCodeGeneration(boolean wholeStage, String factoryMode) {
        SPARK.session().conf().set("spark.sql.codegen.wholeStage", wholeStage);
        SPARK.session().conf().set("spark.sql.codegen.factoryMode", factoryMode);
    }

    @BeforeEach
    void openWorkspace() {
        Workspace.Address address = address();
        if (address.catalog() == null) {
            WorkspaceTemplate.EMPTY.copyTo(Path.of(address.folder()));
        }
        WorkspaceInvariants.watch(address);
        engine = ScoringEngine.on(Workspace.open(address), SPARK);
    }

    @AfterEach
    void closeWorkspace() {
        setCodeGeneration(false, "NO_CODEGEN");
        if (engine != null) {
            engine.workspace().close();
        }
    }

    protected Workspace.Address address() {
        return new Workspace.Address(directory.resolve("work space").toString(), null);
    }

    protected Path write(String name, byte[] content) {
        try {
            Files.createDirectories(directory.resolve(name).getParent());
            return Files.write(directory.resolve(name), content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    protected Path write(String name, String content) {
        return write(name, content.getBytes(UTF_8));
    }

    protected void parquet(String name, String query) {
        SPARK.session()
                .sql(query)
                .write()
                .mode("overwrite")
                .parquet(directory.resolve(name).toString());
    }

    protected static <T> T yaml(String document, Function<Fields, T> reader) {
        return Fields.read(Json.parseYaml(document.getBytes(UTF_8), "The test"), "The test", reader);
    }

    protected void source(String name, String document) {
        engine.sources()
                .definitions()
                .put(name, yaml(document, fields -> SourceDefinition.read(fields, directory)), "admin");
    }

    protected void segment(String name, String document) {
        engine.segments()
                .put(
                        name,
                        yaml(
                                document,
                                fields -> SegmentDefinition.read(
                                        fields, engine.sources().definitions().names())),
                        "admin");
    }

    /** Defines source s, segment s on it with these further keys, and model m. */
    protected void define(String source, String segment, byte[] pmml) {
        source("s", source);
        segment("s", "{source: s, " + segment + "}");
        engine.models().adding("m", RankOverrides.NONE).add(ModelFile.of(pmml));
    }

    protected RunSpec spec(String options) {
        return engine.resolve(RunRequest.of("s", "m", yaml("{" + options + "}", RunSpec.Options::read)));
    }

    /** Runs segment s with model m. */
    protected Run run(String options) {
        return engine.runner().run(spec(options), progress -> {});
    }

    protected Run resume(long id, UnaryOperator<RunSpec.Options> options) {
        return engine.runner().resume(List.of(id), options, progress -> {}).get(0);
    }

    /** Scores a source by its column x. */
    protected Run scoreByX(String source, String segment, String options) {
        define(source, segment, Pmml.sumOf("x"));
        return run(options);
    }

    protected List<List<Object>> rows(StoredRows stored) {
        List<List<Object>> rows = new ArrayList<>();
        stored.in(engine.folder()).forEach(row -> rows.add(Arrays.asList(row)));
        return rows;
    }

    protected List<List<Object>> rows(Run run) {
        assertThat(run.failure()).isNull();
        return rows(run.scores(engine.folder()).rows());
    }

    /** Best first. */
    protected List<String> keys(Run run) {
        return rows(run).stream().map(row -> row.get(0).toString()).toList();
    }

    protected List<String> rejects(Run run) {
        return rows(run.result().rejects()).stream()
                .map(row -> row.stream().map(String::valueOf).collect(joining("|")))
                .toList();
    }
}
