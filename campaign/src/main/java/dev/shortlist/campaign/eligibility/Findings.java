package dev.shortlist.campaign.eligibility;

import dev.shortlist.Message;
import dev.shortlist.Names;
import dev.shortlist.Remedy;
import dev.shortlist.ShortlistException;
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

    private static final String WOULD_STOP = "This would stop a release. ";

    private final Set<String> warnings = new LinkedHashSet<>();

    final List<Feed> feeds = new ArrayList<>();

    private final Collection<String> allowed;
    private final Set<Message> blockers = new LinkedHashSet<>();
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
        block(name, Message.of(message));
    }

    public void block(String name, Message message) {
        String cause = message.toString();
        if (allowed.contains(name)) {
            warnings.add(cause);
        } else if (preview) {
            warnings.add(WOULD_STOP + cause + " If that is right, allow " + Names.quote(name) + " when you release.");
        } else {
            blockers.add(message.then(" If that is right, allow it this once: ")
                    .then(Remedy.option("allow", name))
                    .then("."));
        }
    }

    /** Notes what stops the list, whatever the user allows. */
    public void refuse(String message) {
        if (preview) {
            warnings.add(WOULD_STOP + message);
        } else {
            blockers.add(Message.of(message));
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

    public void throwIfBlocked() {
        if (!blockers.isEmpty()) {
            throw ShortlistException.of(ShortlistException.Code.CONFLICT, List.copyOf(blockers), null);
        }
    }
}
