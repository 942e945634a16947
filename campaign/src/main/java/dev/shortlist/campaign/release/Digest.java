package dev.shortlist.campaign.release;

import com.google.common.hash.Hashing;
import com.google.common.hash.HashingOutputStream;
import dev.shortlist.export.Csv;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.RowSource;
import java.io.OutputStream;

/** A list as plain CSV, whatever form it is exported in: its SHA-256, and how many cells got a formula guard. */
record Digest(String checksum, long guardedCells) {

    /** One at a time: each uses every core, and holds a few parts of its list as text. */
    static synchronized Digest of(RowSource rows, Folder workspace) {
        HashingOutputStream digest = new HashingOutputStream(Hashing.sha256(), OutputStream.nullOutputStream());
        return workspace.io("", () -> {
            long guarded = Csv.PLAIN.writeInParallel(rows, digest);
            return new Digest(digest.hash().toString(), guarded);
        });
    }
}
