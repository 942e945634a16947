package dev.shortlist.catalog;

import dev.shortlist.FieldPath;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import java.util.Collection;
import java.util.Locale;
import java.util.regex.Pattern;

/** Names one thing in a workspace, such as segment {@code women} or run {@code 12}. */
public record Ref(String kind, String name) {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_.-]{0,99}");

    public static Ref source(String name) {
        return new Ref("source", name);
    }

    public static Ref segment(String name) {
        return new Ref("segment", name);
    }

    public static Ref model(String name) {
        return new Ref("model", name);
    }

    public static Ref run(long id) {
        return new Ref("run", Long.toString(id));
    }

    /** Reads what {@link #toString} wrote to the catalog. */
    public static Ref parse(String stored) {
        int space = stored.indexOf(' ');
        return new Ref(stored.substring(0, space), stored.substring(space + 1));
    }

    /** Returns this reference with a source's name in lower case, since SQL ignores the case of source names. Other kinds are unchanged. */
    public Ref folded() {
        return kind.equals("source") ? source(name.toLowerCase(Locale.ROOT)) : this;
    }

    public boolean isRun() {
        return kind.equals("run");
    }

    /** Refuses a name that could not stand in a URL or on a command line as it is. */
    public Ref checked() {
        if (!NAME.matcher(name).matches()) {
            throw ShortlistException.invalid(
                            Names.quote(name) + " cannot name a " + kind
                                    + ". Use up to 100 letters, digits, dots, hyphens and underscores, starting with a letter or digit.")
                    .at(FieldPath.DOCUMENT.at("name"), "");
        }
        return this;
    }

    public void requireAmong(Collection<String> names) {
        if (!names.contains(name)) {
            throw notFound(names);
        }
    }

    public ShortlistException notFound(Collection<String> names) {
        return ShortlistException.notFound(
                "There is no " + kind + " " + Names.quote(name) + ". " + Names.hint(name, names));
    }

    @Override
    public String toString() {
        return kind + " " + name;
    }
}
