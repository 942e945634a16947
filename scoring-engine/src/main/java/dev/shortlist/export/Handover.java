package dev.shortlist.export;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.base.Throwables;
import dev.shortlist.storage.Folder;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * How a finished list gets to its destination. It is stored with the export, so that after a crash another process can
 * tell how far the list got, and write it again.
 *
 * @param place the destination as {@code --out} names it, or with {@code table} as {@code --out-table} does
 * @param drafts the files that are to be moved out of one {@link Draft}; empty if a table's commit makes the list visible
 */
public record Handover(
        @JsonProperty("place") String place,
        @JsonProperty("table") boolean table,
        @JsonProperty("replace_table") boolean replaceTable,
        @JsonProperty("drafts") List<String> drafts) {
    static Handover ofFiles(String place, List<String> drafts) {
        return new Handover(place, false, false, drafts);
    }

    /** The SQLSTATE class of a lost connection. */
    private static final String CONNECTION_LOST = "08";

    /** Returns PARTIAL if a file was moved, or if a connection or I/O error leaves a table's commit in doubt. Otherwise returns FAILED. */
    public Export.Status statusAfter(RuntimeException failure) {
        boolean mayHaveArrived = drafts.isEmpty()
                ? Throwables.getCausalChain(failure).stream()
                        .anyMatch(cause -> cause instanceof IOException
                                || (cause instanceof SQLException sql
                                        && String.valueOf(sql.getSQLState()).startsWith(CONNECTION_LOST)))
                : countWaiting() < drafts.size();
        return mayHaveArrived ? Export.Status.PARTIAL : Export.Status.FAILED;
    }

    /** Infers the status of a crashed export. A file missing from the temporary folder counts as delivered, even if it has since left the destination. */
    public Export.Status statusAfterCrash() {
        if (draft().filter(folder -> folder.exists("")).isEmpty()) {
            return Export.Status.PARTIAL;
        }
        long waiting = countWaiting();
        return waiting == 0
                ? Export.Status.DONE
                : waiting == drafts.size() ? Export.Status.FAILED : Export.Status.PARTIAL;
    }

    /** Whether any of the list has yet to be moved. Writing a table again is always safe, since that replaces it. */
    public boolean isUnfinished() {
        return drafts.isEmpty() || countWaiting() > 0;
    }

    public void deleteDraft() {
        draft().ifPresent(folder -> folder.delete(""));
    }

    private Optional<Folder> draft() {
        return drafts.stream().findFirst().map(file -> Folder.at(file).parent());
    }

    private long countWaiting() {
        return drafts.stream().filter(file -> Folder.at(file).exists("")).count();
    }
}
