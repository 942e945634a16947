package dev.shortlist.service;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.ShortlistException;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.json.Json;
import dev.shortlist.registry.Models;
import dev.shortlist.run.Run;
import dev.shortlist.run.Runs;
import dev.shortlist.spark.Spark;
import dev.shortlist.text.Names;
import dev.shortlist.workspace.Workspace;
import java.util.List;

/** One open workspace with everything that works on it. Closing it leaves Spark running. */
public record Services(ScoringEngine engine) implements AutoCloseable {
    public static Services open(Workspace.Address address, Spark spark) {
        return new Services(ScoringEngine.on(Workspace.open(address), spark));
    }

    /** What can be listed, shown and removed. */
    public List<Kind> kinds() {
        Models models = engine.models();
        Runs runs = engine.runs();
        return List.of(
                Kind.of(
                        "source",
                        List.of("name", "location", "table", "key"),
                        engine.sources().definitions()),
                Kind.of("segment", List.of("name", "source", "where"), engine.segments()),
                new Kind(
                        "model",
                        List.of("name", "version", "ranks_by", "engine", "aliases"),
                        page -> page.of(models.names()).stream()
                                .map(models::describe)
                                .toList(),
                        models::describe,
                        models::remove),
                new Kind(
                        "run",
                        List.of(
                                "run",
                                "status",
                                "segment",
                                "model",
                                "model_version",
                                "rows/scored",
                                "rows/rejected",
                                "as_of"),
                        page -> runs.list(page.limit(), page.offset()).stream()
                                .map(Run::toJson)
                                .toList(),
                        id -> describe(runs.get(id)),
                        id -> runs.remove(runs.get(id).id())));
    }

    /** By its name, singular or plural. */
    public Kind kind(String name) {
        return kinds().stream()
                .filter(kind -> name.equalsIgnoreCase(kind.name()) || name.equalsIgnoreCase(kind.plural()))
                .findFirst()
                .orElseThrow(() -> ShortlistException.invalid(
                        Names.quote(name) + " is not a kind of thing in a workspace. Choose from: "
                                + Names.list(kinds().stream().map(Kind::plural).toList()) + "."));
    }

    /** A run with all that is known of it but its distribution. */
    public ObjectNode describe(Run run) {
        return run.toJson().set("slowest_pieces", Json.tree(engine.runs().slowestPieces(run.id(), 5)));
    }

    @Override
    public void close() {

        engine.workspace().close();
    }
}
