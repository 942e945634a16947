package dev.shortlist;

import java.io.Serializable;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a user can do about a failure, as data. Each interface words a remedy in its own way: the command line names a
 * flag, REST a key, and the console a control.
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

    /** A remedy that names an option. The command line words it like "pass --max-rejects". */
    public static Remedy option(String key) {
        return new Remedy(Kind.OPTION, key, List.of());
    }

    /** A remedy that names an option and the value to give that option. */
    public static Remedy option(String key, String value) {
        return new Remedy(Kind.OPTION, key, List.of(value));
    }

    /** A remedy that names a flag. The command line words it like "pass --confirm". */
    public static Remedy flag(String key) {
        return new Remedy(Kind.FLAG, key, List.of());
    }

    /** A remedy that names a source setting. The command line words it like "set decimal on the source, or pass --decimal". */
    public static Remedy sourceSetting(String key) {
        return new Remedy(Kind.SOURCE_SETTING, key, List.of());
    }

    /** A remedy that maps a model input to a column. Its text is written to follow the words "Map it with". */
    public static Remedy map(String input, String column) {
        return new Remedy(Kind.MAP, "map", List.of(input, column));
    }

    /** A remedy that accepts the current row count of a feed (a table such as opt-outs) whose size has changed suspiciously: the {@code shortlist accept} command. */
    public static Remedy accept(String feedKind, String feed) {
        return new Remedy(Kind.ACCEPT, feedKind, List.of(feed));
    }

    /** A remedy that scores a segment with the given models: the {@code shortlist score} command. */
    public static Remedy score(String segment, Collection<String> models) {
        return new Remedy(
                Kind.SCORE,
                "run",
                Stream.concat(Stream.of(segment), models.stream()).toList());
    }

    /** A remedy that tells the user to export a release's list. */
    public static Remedy export(long release) {
        return new Remedy(Kind.EXPORT, "release", List.of(Long.toString(release)));
    }

    /** A remedy that tells a second person to approve a release. */
    public static Remedy approve(long release) {
        return new Remedy(Kind.APPROVE, "release", List.of(Long.toString(release)));
    }

    /** A remedy that makes a model version the champion. */
    public static Remedy champion(String model, int version) {
        return new Remedy(Kind.CHAMPION, "model", List.of(model, Integer.toString(version)));
    }

    /** Words the remedy for stored text, which users may later read on the command line, over REST or in the console. */
    public String inPlainWords() {
        return switch (kind) {
            case ACCEPT -> "accept " + name + " " + values.get(0);
            case SOURCE_SETTING -> "set " + name + " on the source";
            default -> toString();
        };
    }

    /** Words the remedy for the command line and the log. */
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
