package dev.shortlist.campaign.release;

import com.google.common.hash.Hashing;
import com.google.common.hash.HashingOutputStream;
import dev.shortlist.campaign.selection.Verdict;
import dev.shortlist.export.Csv;
import dev.shortlist.ranking.Scores;
import dev.shortlist.rows.Field;
import dev.shortlist.rows.RowSource;
import dev.shortlist.rows.StoredRows;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Those who are to be contacted, best first: the key, score, rank and cell, then the kept columns. Never a control. */
record Audience(Scores scores, VerdictFiles verdicts, List<String> cells) implements RowSource {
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

    @Override
    public void read(int part, Consumer<@Nullable Object[]> action) {
        StoredRows.Part file = scores.rows().parts().get(part);
        byte[] verdict = verdicts.read(part, file.rows());
        int end = verdict.length;
        while (end > 0 && Verdict.cellOf(verdict[end - 1]) < 0) {
            end--;
        }
        int[] position = {0};
        new StoredRows(scores.rows().fields(), List.of(file)).forEach(scores.folder(), 0, end, row -> {
            int cell = Verdict.cellOf(verdict[position[0]++]);
            if (cell >= 0) {
                @Nullable Object[] withCell = Arrays.copyOf(row, row.length + 1);
                System.arraycopy(row, CELL, withCell, CELL + 1, row.length - CELL);
                withCell[CELL] = cells.get(cell);
                action.accept(withCell);
            }
        });
    }

    /** The list as CSV, whatever form it is exported in: its SHA-256, and how many cells got a formula guard. */
    record Digest(String checksum, long guardedCells) {}

    Digest digest() {
        HashingOutputStream digest = new HashingOutputStream(Hashing.sha256(), OutputStream.nullOutputStream());
        return scores.folder().io("", () -> {
            long guarded = Csv.write(this, digest);
            return new Digest(digest.hash().toString(), guarded);
        });
    }
}
