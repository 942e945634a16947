package dev.shortlist.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.shortlist.model.Pmml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What needs no other Delta than the kernel. LakehouseIT has Delta's own writer and reader. */
class DeltaTest {
    @TempDir
    Path directory;

    @Test
    void aListReplacesTheRowsOfItsOwnTableAndOfNoOther() throws IOException {
        Cli cli = new Cli(directory.resolve("workspace"));
        Path model = Files.write(directory.resolve("x.pmml"), Pmml.sumOf("x"));
        Path data = Files.writeString(directory.resolve("data.csv"), "id,x,Total Spend\na,1,5\nb,2,6\nc,3,7\n");
        Path table = directory.resolve("list.delta");
        for (int top : new int[] {3, 2}) {
            cli.json(
                    "score",
                    "--data",
                    data,
                    "--key",
                    "id",
                    "--model",
                    model,
                    "--keep",
                    "Total Spend",
                    "--top",
                    top,
                    "--out",
                    table);
        }

        JsonNode read = cli.json(
                "score",
                "--data",
                table,
                "--key",
                "id",
                "--model",
                model,
                "--map",
                "x=rank",
                "--keep",
                "Total Spend",
                "--out",
                directory.resolve("back.csv"));

        assertThat(directory.resolve("back.csv")).hasContent("id,score,rank,Total Spend\nb,2.0,1,6\nc,1.0,2,7\n");
        assertThat(read.at("/snapshots/list.delta").asText()).isEqualTo("1");
        Files.delete(table.resolve("_SHORTLIST"));
        assertThat(cli.refusal("score", "--data", data, "--key", "id", "--model", model, "--out", table))
                .contains("Shortlist did not write it");
    }
}
