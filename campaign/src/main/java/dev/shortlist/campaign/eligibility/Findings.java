package dev.shortlist.campaign.eligibility;

import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.catalog.Ref;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** What the rules noticed on the way. */
public final class Findings {
    /** A feed that was read, and whether it passed its checks. */
    record Feed(Ref ref, long size, boolean sound) {}

    private final List<String> warnings = new ArrayList<>();

    final List<Feed> feeds = new ArrayList<>();

    private final Collection<String> allowed;
    private final Set<String> blockers = new LinkedHashSet<>();
    private final boolean preview;

    /** @param allowed the names whose blockers the user has allowed */
    public Findings(Collection<String> allowed) {
        this(allowed, false);
    }

    private Findings(Collection<String> allowed, boolean preview) {
        this.allowed = allowed;
        this.preview = preview;
    }

    /** Findings whose warnings also tell what would stop a release. */
    public static Findings ofPreview() {
        return new Findings(List.of(), true);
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

    /** Notes what stops the list, whatever the user allows. */
    public void refuse(String message) {
        blockers.add(message);
    }

    public Map<String, Long> segmentSizes() {
        Map<String, Long> sizes = new LinkedHashMap<>();
        feeds.stream()
                .filter(feed -> feed.ref.kind().equals("segment"))
                .forEach(feed -> sizes.put(feed.ref.name(), feed.size));
        return sizes;
    }

    public List<String> warnings() {
        return Stream.concat(
                        warnings.stream(),
                        blockers.stream()
                                .filter(blocker -> preview)
                                .map(blocker -> "This would stop a release. " + blocker))
                .toList();
    }

    public void throwIfBlocked() {
        if (!blockers.isEmpty()) {
            throw new ShortlistException(ShortlistException.Code.CONFLICT, List.copyOf(blockers), null);
        }
    }
}
