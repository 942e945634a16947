package dev.shortlist.campaign.release;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Preconditions;
import com.google.common.hash.Hashing;
import com.google.common.hash.HashingOutputStream;
import dev.shortlist.campaign.history.Decision;
import dev.shortlist.campaign.history.Recipients;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.export.Csv;
import dev.shortlist.run.rank.Scores;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.RowSource;
import dev.shortlist.storage.StoredRows;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Those who are to be contacted, best first: the key, score, rank and cell, then the kept columns. Never a control. */
record Audience(Scores scores, Recipients recipients) implements RowSource {
    private static final int CELL = Scores.FIRST_KEPT;

    @Override
    public List<Field> fields() {
        List<Field> fields = new ArrayList<>(scores.rows().fields());
        fields.add(CELL, new Field(Release.CELL, Field.Type.TEXT));
        return fields;
    }

    @Override
    public int parts() {
        return scores.rows().parts().size();
    }

    /** Merges one of the run's files with the decisions on its ranks. */
    @Override
    public void read(int part, Consumer<@Nullable Object[]> action) {
        List<StoredRows.Part> files = scores.rows().parts();
        long before =
                files.stream().limit(part).mapToLong(StoredRows.Part::rows).sum();
        Deque<Decision> due = new ArrayDeque<>(recipients.between(
                scores.folder(), before + 1, before + files.get(part).rows()));
        long end = due.isEmpty() ? 0 : requireNonNull(due.getLast().rank());
        scores.rows().forEach(scores.folder(), before, end, row -> {
            if (due.getFirst().key().equals(row[0])) {
                @Nullable Object[] withCell = Arrays.copyOf(row, row.length + 1);
                System.arraycopy(row, CELL, withCell, CELL + 1, row.length - CELL);
                withCell[CELL] = due.removeFirst().cell();
                action.accept(withCell);
            }
        });
        Preconditions.checkState(due.isEmpty(), "The run lacks %s of the release's customers", due.size());
    }

    /** The list as CSV, whatever form it is exported in: its SHA-256, and how many cells got a formula guard. */
    record Digest(String checksum, long guardedCells) {}

    Digest digest() {
        HashingOutputStream digest = new HashingOutputStream(Hashing.sha256(), OutputStream.nullOutputStream());
        return scores.folder().io("", () -> {
            long guarded = Csv.writeInParallel(this, digest);
            return new Digest(digest.hash().toString(), guarded);
        });
    }
}
