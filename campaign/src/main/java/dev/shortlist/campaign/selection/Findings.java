package dev.shortlist.campaign.selection;

import dev.shortlist.text.Names;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What the rules noticed on the way. */
public final class Findings {
    final List<String> warnings = new ArrayList<>();
    final Map<String, Long> segmentSizes = new LinkedHashMap<>();
    private final Collection<String> allowed;
    private final List<String> doubts = new ArrayList<>();

    /** @param allowed the exclusions and sources whose doubts the user has waved through */
    public Findings(Collection<String> allowed) {
        this.allowed = allowed;
    }

    /** Notes a sign of a broken feed, which would let through people who must not be contacted. */
    void doubt(String name, String message) {
        if (allowed.contains(name)) {
            warnings.add(message);
        } else {
            doubts.add(message + " If that is right, allow it: --allow " + Names.quote(name) + " (allow).");
        }
    }

    /** What stops a release or an export. */
    public List<String> doubts() {
        return doubts;
    }
}
