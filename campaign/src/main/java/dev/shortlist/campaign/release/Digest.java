package dev.shortlist.campaign.release;

import com.google.common.hash.Hashing;
import com.google.common.hash.HashingOutputStream;
import dev.shortlist.export.Csv;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.RowSource;
import java.io.OutputStream;

/** The SHA-256 of a list as plain CSV, whatever format it is exported in, and the number of values that were escaped so that a spreadsheet does not run them as formulas. */
record Digest(String checksum, long guardedCells) {

    static Digest of(RowSource rows, Folder workspace) {
        HashingOutputStream digest = new HashingOutputStream(Hashing.sha256(), OutputStream.nullOutputStream());
        return workspace.io("", () -> {
            long guarded = Csv.PLAIN.writeInParallel(rows, digest);
            return new Digest(digest.hash().toString(), guarded);
        });
    }
}
