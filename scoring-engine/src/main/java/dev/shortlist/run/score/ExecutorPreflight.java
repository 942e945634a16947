package dev.shortlist.run.score;

import dev.shortlist.Message;
import dev.shortlist.ShortlistException;
import dev.shortlist.run.store.Runs;
import dev.shortlist.source.Piece;
import dev.shortlist.spark.Spark;
import dev.shortlist.spark.Tasks;
import dev.shortlist.storage.Folder;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.spark.api.java.function.Function;

/**
 * Proves that executors see the driver's workspace and the database. A path on the driver's own disk looks writable to
 * them too, and their results would be lost there; so each must find a file that the driver wrote.
 */
public record ExecutorPreflight(Folder folder, String marker, Piece.Inspector inspector)
        implements Function<Integer, Boolean> {
    static ExecutorPreflight prove(Spark spark, Folder folder, String directory, Piece.Inspector inspector) {
        ExecutorPreflight preflight =
                new ExecutorPreflight(folder, directory + Runs.STAGED + "/reach-" + UUID.randomUUID(), inspector);
        folder.write(preflight.marker, out -> {});
        if (!spark.context().isLocal()) {
            int slots = spark.context().defaultParallelism();
            Tasks.collect(
                    spark.context()
                            .parallelize(IntStream.range(0, slots).boxed().toList(), slots)
                            .map(preflight),
                    inspector.concurrency());
        }
        return preflight;
    }

    @Override
    public Boolean call(Integer slot) {
        checkWorkspace();
        try {
            folder.write(marker + "-" + slot, out -> {});
            inspector.requireReachable();
            return true;
        } catch (ShortlistException e) {
            throw e.prefixed("An executor cannot reach the workspace or source, so scoring did not start. ");
        }
    }

    /** Throws if this executor cannot see the workspace. Every scoring task repeats the check, to cover executors that joined later. */
    void checkWorkspace() {
        if (!folder.exists(marker)) {
            throw ShortlistException.invalid(
                    Message.of("An executor cannot see the workspace ")
                            .thenServerDetail(folder)
                            .then(
                                    ". Put the workspace on storage that all machines share, such as HDFS, S3 or NFS, and run the driver and executors as one user."));
        }
    }
}
