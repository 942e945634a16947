package dev.shortlist.campaign.eligibility;

import dev.shortlist.Message;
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
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Collects the warnings, blocking problems, source and segment sizes and opt-outs that the rules find while a list is made. */
public final class Findings {
    /** A source or segment that a rule read, and whether it passed its checks. */
    record Feed(Ref ref, long size, boolean sound) {}

    private final Set<String> warnings = new LinkedHashSet<>();

    final List<Feed> feeds = new ArrayList<>();

    final List<OptOuts> optOuts = new ArrayList<>();
    private final Collection<String> allowed;
    private final Set<Message> blockers = new LinkedHashSet<>();

    /** Turns a problem that would stop a release into the text of a warning. It is null except in a preview. */
    private final @Nullable Function<Message, String> wording;

    /** @param allowed the names of the rules, sources or runs whose failed checks the user has overridden with {@code allow} */
    public Findings(Collection<String> allowed) {
        this(allowed, null);
    }

    private Findings(Collection<String> allowed, @Nullable Function<Message, String> wording) {
        this.allowed = allowed;
        this.wording = wording;
    }

    /** Returns findings for a preview, in which each problem that would stop a release becomes a warning worded by {@code wording}. */
    public static Findings ofPreview(Function<Message, String> wording) {
        return new Findings(List.of(), wording);
    }

    public void warn(String message) {
        warnings.add(message);
    }

    /** Records a sign that the list would be wrong, such as a half-loaded opt-out source. It stops the list unless the user has allowed {@code name}. */
    public void block(String name, String message) {
        block(name, Message.of(message));
    }

    public void block(String name, Message message) {
        if (allowed.contains(name)) {
            warnings.add(message.shownWith(Message.Clearance.EVERYONE, Remedy::inPlainWords));
        } else {
            refuse(message.then(" To override this check for this list only, ")
                    .then(Remedy.option("allow", name))
                    .then("."));
        }
    }

    /** Records a problem that stops the list and that {@code allow} cannot override. */
    public void refuse(String message) {
        refuse(Message.of(message));
    }

    public void refuse(Message message) {
        if (wording == null) {
            blockers.add(message);
        } else {
            warnings.add("This would stop a release. " + wording.apply(message));
        }
    }

    public Map<String, Long> segmentSizes() {
        Map<String, Long> sizes = new LinkedHashMap<>();
        feeds.stream()
                .filter(feed -> feed.ref.kind().equals("segment"))
                .forEach(feed -> sizes.put(feed.ref.name(), feed.size));
        return sizes;
    }

    public List<OptOuts> optOuts() {
        return List.copyOf(optOuts);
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
