package dev.shortlist.run.retention;

import dev.shortlist.ShortlistException;
import dev.shortlist.erasure.Copies;
import dev.shortlist.erasure.RowEraser;
import dev.shortlist.run.incremental.IncrementalScoring;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.Runs;
import dev.shortlist.storage.Folder;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.slf4j.LoggerFactory;

/** Frees what a run no longer needs once it is published. */
public record RunCleanup(Folder folder, Runs runs) {
    /** Deletes the unranked score files that no later run can use, and what failed attempts wrote. A failure costs only space. */
    public void tidy(Run run, IncrementalScoring.Scored scored) {
        Set<String> published = new HashSet<>(Set.of(run.ranked().profile()));
        for (RowEraser.Target stored : run.outcome().orElseThrow().files(run.id())) {
            published.add(stored.part().file());
        }
        try {
            if (scored.incremental().keepsPieces() && !run.hasLostRows()) {
                scored.pieces()
                        .pieces()
                        .forEach(piece -> published.add(piece.scores().file()));
                folder.names(Runs.staged(run.id())).stream()
                        .filter(name -> name.endsWith(".json"))
                        .forEach(note -> published.add(Runs.staged(run.id()) + "/" + note));
            }
            Optional.ofNullable(scored.incremental().previous())
                    .filter(previous ->
                            previous.spec().modelTitle().equals(run.spec().modelTitle()))
                    .filter(previous -> previous.asOf().isBefore(run.asOf()) && !runs.isBuiltOn(previous.id()))
                    .ifPresent(previous -> folder.delete(Runs.staged(previous.id())));
            for (String name : folder.names(Runs.directory(run.id()))) {
                String directory = Runs.directory(run.id()) + "/" + name;
                if (name.startsWith(Copies.PREFIX)) {
                    // An erasure may be about to publish the rewritten files in this folder.
                    continue;
                }
                if (published.stream().noneMatch(file -> file.startsWith(directory + "/"))) {
                    folder.delete(directory);
                } else {
                    folder.names(directory).stream()
                            .map(file -> directory + "/" + file)
                            .filter(file -> !published.contains(file))
                            .forEach(folder::delete);
                }
            }
        } catch (ShortlistException e) {
            LoggerFactory.getLogger(RunCleanup.class).warn("Run {} left files behind", run.id(), e);
        }
    }
}
