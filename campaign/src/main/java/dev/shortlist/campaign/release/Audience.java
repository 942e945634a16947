package dev.shortlist.campaign.release;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Preconditions;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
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
import java.util.ArrayList;
import java.util.Arrays;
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
        Due due = new Due(before + 1, Math.toIntExact(files.get(part).rows()));
        recipients.forRanks(
                scores.folder(), before + 1, before + files.get(part).rows(), due::add);
        scores.rows().forEach(scores.folder(), before, before + due.end, row -> {
            String cell = due.cellOf(requireNonNull(row[0]), (Long) requireNonNull(row[Scores.RANK]));
            if (cell != null) {
                @Nullable Object[] withCell = Arrays.copyOf(row, row.length + 1);
                System.arraycopy(row, CELL, withCell, CELL + 1, row.length - CELL);
                withCell[CELL] = cell;
                action.accept(withCell);
            }
        });
    }

    /** The recipients in one of the run's files, in a few bytes a row, since a slow download holds them for long. */
    private static final class Due {
        private final long firstRank;
        private final @Nullable String[] cells;
        private final int[] keyHashes;
        private final Interner<String> cellNames = Interners.newStrongInterner();
        private int end;

        Due(long firstRank, int rows) {
            this.firstRank = firstRank;
            cells = new String[rows];
            keyHashes = new int[rows];
        }

        void add(Decision decision) {
            int row = (int) (requireNonNull(decision.rank()) - firstRank);
            cells[row] = cellNames.intern(requireNonNull(decision.cell()));
            keyHashes[row] = decision.key().hashCode();
            end = Math.max(end, row + 1);
        }

        /** Null for one who is no recipient. */
        @Nullable
        String cellOf(Object key, long rank) {
            int row = (int) (rank - firstRank);
            Preconditions.checkState(
                    cells[row] == null || keyHashes[row] == key.hashCode(),
                    "The run and the release differ at rank %s",
                    rank);
            return cells[row];
        }
    }

    /** The list as CSV, whatever form it is exported in: its SHA-256, and how many cells got a formula guard. */
    record Digest(String checksum, long guardedCells) {}

    /** One at a time: each uses every core, and holds a few parts of its list as text. */
    Digest digest() {
        synchronized (Audience.class) {
            HashingOutputStream digest = new HashingOutputStream(Hashing.sha256(), OutputStream.nullOutputStream());
            return scores.folder().io("", () -> {
                long guarded = Csv.writeInParallel(this, digest);
                return new Digest(digest.hash().toString(), guarded);
            });
        }
    }
}
