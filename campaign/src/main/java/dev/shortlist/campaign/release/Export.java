package dev.shortlist.campaign.release;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.json.Json;
import dev.shortlist.storage.RowSource;

/**
 * A release's list as it may be sent now.
 *
 * @param withheld how many of the release have opted out since, and are left out
 * @param checksum the SHA-256 of these rows as CSV, in which {@code guardedCells} have a formula guard
 */
public record Export(RowSource rows, long count, long withheld, String checksum, long guardedCells) {
    public ObjectNode toJson() {
        return Json.object()
                .put("count", count)
                .put("withheld", withheld)
                .put("checksum", checksum)
                .put("guarded_cells", guardedCells);
    }
}
