package dev.shortlist.rest;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.shortlist.access.Caller;
import dev.shortlist.access.Role;
import dev.shortlist.catalog.Workspace;
import dev.shortlist.cli.Cli;
import dev.shortlist.engine.EngineTest;
import dev.shortlist.engine.WorkspaceTemplate;
import dev.shortlist.model.Pmml;
import dev.shortlist.service.Services;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A server on a fresh workspace, and a client for each role. */
abstract class ServedTest {
    static final String CUSTOMERS = "id,x,email\n"
            + IntStream.rangeClosed(1, 200)
                    .mapToObj(i -> i + "," + i + ",c" + i + "@example.com\n")
                    .collect(joining()) + "a/b c,1000,=SUM(A1)\nbad,secret,\n";

    @TempDir
    Path directory;

    Cli cli;
    Services services;
    Server server;
    Client admin;
    Client modeler;
    Client analyst;

    @BeforeEach
    void start() {
        cli = new Cli(directory.resolve("workspace"), catalog());
        if (cli.catalog() == null) {
            WorkspaceTemplate.EMPTY.copyTo(cli.workspace());
        }
        services = Services.open(new Workspace.Address(cli.workspace().toString(), cli.catalog()), EngineTest.SPARK);
        server = Server.start(services);
        admin = client(Role.ADMIN);
        modeler = client(Role.MODELER);
        analyst = client(Role.ANALYST);
    }

    @AfterEach
    void stop() {
        if (server != null) {
            server.close();
            services.close();
        }
    }

    /** Null for SQLite. */
    String catalog() {
        return null;
    }

    private Client client(Role role) {
        return new Client(server.port(), services.tokens().add(Caller.ofCommandLine(), "the-" + role, role));
    }

    /** Defines source, segment and model "x" as their users would, and makes run 1. */
    JsonNode firstRun() {
        modeler.send("POST", "/api/models/x/versions", Pmml.sumOf("x")).json(201);
        analyst.send("PUT", "/api/sources/x?key=id", CUSTOMERS, "Content-Type", "text/csv")
                .json(201);
        analyst.send("PUT", "/api/segments/x", "{'source': 'x', 'keep': ['email']}")
                .json(201);
        Client.Reply accepted = analyst.send("POST", "/api/runs", "{'segment': 'x', 'model': 'x'}");
        assertThat(accepted.status()).as(accepted.body()).isEqualTo(202);
        assertThat(accepted.headers().firstValue("Location")).contains("/api/runs/1");
        return analyst.awaitEnd(1);
    }
}
