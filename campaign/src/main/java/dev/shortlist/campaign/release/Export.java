package dev.shortlist.campaign.release;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.Campaigns;
import dev.shortlist.campaign.Exclusion;
import dev.shortlist.campaign.selection.Board;
import dev.shortlist.campaign.selection.Findings;
import dev.shortlist.campaign.selection.Selection;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.json.Json;
import dev.shortlist.rows.RowSource;
import dev.shortlist.spark.Spark;
import dev.shortlist.workspace.Definitions;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;

/**
 * A release's list as it may be sent now.
 *
 * @param withheld how many of the release have opted out since, and are left out
 * @param checksum the SHA-256 of these rows as CSV
 */
public record Export(RowSource rows, long count, long withheld, String checksum, Runnable cleanUp)
        implements AutoCloseable {
    /** The list of a release that has only now been made, and so tested. */
    public static Export ofNew(Release release, ScoringEngine engine) {
        return new Export(
                audience(release, release.frozen().directory(), engine),
                release.count(),
                0,
                release.frozen().checksum(),
                () -> {});
    }

    /** Tests consent again: by the release's own exclusions, and by any that its campaign has gained since. */
    public static Export of(
            Release release, List<String> allowed, ScoringEngine engine, Campaigns campaigns, Releases releases) {
        if (release.cancelled() || release.pruned()) {
            throw ShortlistException.conflict("Release " + release.id() + " cannot be exported: it was "
                    + (release.replacedBy() != null
                            ? "replaced by release " + release.replacedBy()
                            : release.cancelled() ? "cancelled" : "pruned down to its contact history")
                    + ".");
        }
        List<Exclusion> consents = Stream.concat(
                        Stream.of(release.frozen().campaign()),
                        campaigns.definitions().find(release.campaign()).map(Definitions.Entry::definition).stream())
                .flatMap(campaign -> campaign.exclude().stream())
                .filter(Exclusion::consent)
                .distinct()
                .toList();
        if (consents.isEmpty()) {
            return ofNew(release, engine);
        }
        Findings findings = new Findings(allowed);
        try (Board board = new Board(engine, engine.runs().get(release.frozen().run()))) {
            JavaRDD<byte[]> verdicts = Selection.withhold(
                    consents,
                    board,
                    VerdictFiles.of(engine.folder(), release.frozen().directory())
                            .onBoard(board),
                    findings,
                    engine,
                    releases);
            Releaser.stopFor(findings.doubts());
            long withheld = Selection.countWithheld(verdicts);
            if (withheld == 0) {
                return ofNew(release, engine);
            }
            String directory = Releases.DIRECTORY + "/" + UUID.randomUUID();
            VerdictFiles.of(engine.folder(), directory).write(board, verdicts, verdicts.map(part -> new double[0]));
            Audience audience = audience(release, directory, engine);
            return new Export(
                    audience,
                    release.count() - withheld,
                    withheld,
                    audience.checksum(),
                    () -> engine.folder().delete(directory));
        } catch (Exception e) {
            throw Spark.explain(e);
        }
    }

    private static Audience audience(Release release, String directory, ScoringEngine engine) {
        return new Audience(
                engine.runs().get(release.frozen().run()).scores(engine.folder()),
                VerdictFiles.of(engine.folder(), directory),
                release.frozen().campaign().cellNames());
    }

    public ObjectNode toJson() {
        return Json.object().put("count", count).put("withheld", withheld).put("checksum", checksum);
    }

    @Override
    public void close() {
        cleanUp.run();
    }
}
