package dev.shortlist.export;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.shortlist.storage.Folder;
import java.util.List;

/**
 * How a finished list gets to its destination. It is stored with the export, so that after a crash another process can
 * tell how far the list got, and write it again.
 *
 * @param place the destination as {@code --out} names it, or with {@code table} as {@code --out-table} does
 * @param moves empty if one commit of a table makes the list visible
 */
public record Handover(
        @JsonProperty("place") String place,
        @JsonProperty("table") boolean table,
        @JsonProperty("moves") List<Move> moves) {
    /** The move of one file or folder out of its {@link Draft}. */
    public record Move(
            @JsonProperty("from") String from,
            @JsonProperty("to") String to) {
        static Move of(Folder from, Folder to) {
            return new Move(from.toString(), to.toString());
        }

        boolean isWaiting() {
            return Folder.at(from).exists("");
        }
    }

    /** A file that is neither in its draft nor at its destination may have been collected, so it counts as partial. */
    public Export.Status progress() {
        if (moves.stream().allMatch(Move::isWaiting)) {
            return Export.Status.FAILED;
        }
        return moves.stream()
                        .allMatch(
                                move -> !move.isWaiting() && Folder.at(move.to).exists(""))
                ? Export.Status.DONE
                : Export.Status.PARTIAL;
    }

    /** Whether any of the list has yet to be moved. Writing a table again is always safe, since that replaces it. */
    public boolean isUnfinished() {
        return moves.isEmpty() || moves.stream().anyMatch(Move::isWaiting);
    }

    public void deleteDraft() {
        moves.stream()
                .findFirst()
                .ifPresent(move -> Folder.at(move.from).parent().delete(""));
    }
}
