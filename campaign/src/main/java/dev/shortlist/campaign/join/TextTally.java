package dev.shortlist.campaign.join;

import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

/** Counts some texts, such as keys, and keeps the first and the last in alphabetical order as examples for a message. */
public final class TextTally implements Serializable {
    private long count;
    private String first = "";
    private String last = "";

    public void add(String text) {
        widenTo(text);
        count++;
    }

    public TextTally add(TextTally other) {
        other.examples().forEach(this::widenTo);
        count += other.count;
        return this;
    }

    public long count() {
        return count;
    }

    public List<String> examples() {
        return Stream.of(first, last).filter(text -> !text.isEmpty()).distinct().toList();
    }

    private void widenTo(String text) {
        first = first.isEmpty() || text.compareTo(first) < 0 ? text : first;
        last = text.compareTo(last) > 0 ? text : last;
    }
}
