package dev.shortlist;

import java.io.Serializable;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a user can do about a failure, as data. Each way in has its own words for it: a flag, a key or a control.
 *
 * @param name the key of the option or setting in a request, or the kind of thing that the remedy is about
 */
public record Remedy(Kind kind, String name, List<String> values) implements Serializable {
    /** The form of a remedy, which decides how it reads in a sentence. */
    public enum Kind {
        OPTION,
        FLAG,
        SOURCE_SETTING,
        MAP,
        ACCEPT,
        SCORE,
        EXPORT,
        APPROVE,
        CHAMPION
    }

    /** Reads like "pass --max-rejects". */
    public static Remedy option(String key) {
        return new Remedy(Kind.OPTION, key, List.of());
    }

    /** The same, with the value to give. */
    public static Remedy option(String key, String value) {
        return new Remedy(Kind.OPTION, key, List.of(value));
    }

    /** Reads like "pass --confirm". */
    public static Remedy flag(String key) {
        return new Remedy(Kind.FLAG, key, List.of());
    }

    /** Reads like "set key on the source, or pass --key". */
    public static Remedy sourceSetting(String key) {
        return new Remedy(Kind.SOURCE_SETTING, key, List.of());
    }

    /** Follows "Map it with". */
    public static Remedy map(String input, String column) {
        return new Remedy(Kind.MAP, "map", List.of(input, column));
    }

    /** The command that accepts a feed's size. */
    public static Remedy accept(String feedKind, String feed) {
        return new Remedy(Kind.ACCEPT, feedKind, List.of(feed));
    }

    /** The command that makes the runs. */
    public static Remedy score(String segment, Collection<String> models) {
        return new Remedy(
                Kind.SCORE,
                "run",
                Stream.concat(Stream.of(segment), models.stream()).toList());
    }

    /** How to get a release's list. */
    public static Remedy export(long release) {
        return new Remedy(Kind.EXPORT, "release", List.of(Long.toString(release)));
    }

    /** How a second person approves a release. */
    public static Remedy approve(long release) {
        return new Remedy(Kind.APPROVE, "release", List.of(Long.toString(release)));
    }

    /** How to make a version of a model its champion. */
    public static Remedy champion(String model, int version) {
        return new Remedy(Kind.CHAMPION, "model", List.of(model, Integer.toString(version)));
    }

    /** For text that is stored, and so read on every way in. */
    public String inPlainWords() {
        return switch (kind) {
            case ACCEPT -> "accept " + name + " " + values.get(0);
            case SOURCE_SETTING -> "set " + name + " on the source";
            default -> toString();
        };
    }

    /** As the command line and the log word it. */
    @Override
    public String toString() {
        String flag = "--" + name.replace('_', '-');
        return switch (kind) {
            case OPTION, FLAG -> "pass " + flag + (values.isEmpty() ? "" : " " + Names.quote(values.get(0)));
            case SOURCE_SETTING -> "set " + name + " on the source, or pass " + flag;
            case MAP ->
                flag + " " + Names.quote(values.get(0)) + "=" + Names.quote(values.get(1))
                        + ", or with map on the segment";
            case ACCEPT -> "shortlist accept " + name + " " + values.get(0);
            case EXPORT -> "export release " + values.get(0);
            case APPROVE -> "shortlist approve " + values.get(0);
            case CHAMPION -> "shortlist model alias " + values.get(0) + " champion " + values.get(1);
            case SCORE -> "shortlist score --segment " + String.join(" --model ", values);
        };
    }
}
