package dev.shortlist.campaign.eligibility;

import dev.shortlist.Names;
import dev.shortlist.catalog.Ref;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What the rules noticed on the way. */
public final class Findings {
    /** A feed that was read, and whether it passed its checks. */
    record Feed(Ref ref, long size, boolean sound) {}

    private final List<String> warnings = new ArrayList<>();

    final List<Feed> feeds = new ArrayList<>();

    private final Collection<String> allowed;
    private final Set<String> blockers = new LinkedHashSet<>();

    /** @param allowed the names whose blockers the user has allowed */
    public Findings(Collection<String> allowed) {
        this.allowed = allowed;
    }

    public void warn(String message) {
        warnings.add(message);
    }

    /** Notes a sign that the list would be wrong, such as a broken feed. */
    public void block(String name, String message) {
        if (allowed.contains(name)) {
            warnings.add(message);
        } else {
            blockers.add(message + " If that is right, allow it this once: --allow " + Names.quote(name) + " (allow).");
        }
    }

    public Map<String, Long> segmentSizes() {
        Map<String, Long> sizes = new LinkedHashMap<>();
        feeds.stream()
                .filter(feed -> feed.ref.kind().equals("segment"))
                .forEach(feed -> sizes.put(feed.ref.name(), feed.size));
        return sizes;
    }

    public List<String> warnings() {
        return List.copyOf(warnings);
    }

    /** What stops a release or an export. */
    public List<String> blockers() {
        return List.copyOf(blockers);
    }
}
