package dev.shortlist.scorer;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CaseFormat;
import dev.shortlist.Message;
import dev.shortlist.Names;
import dev.shortlist.Remedy;
import dev.shortlist.ShortlistException;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Turns Shortlist's errors into the exception that a caller of the library can catch, with each remedy worded as a method to call. */
final class Mistakes {
    /** Work that may read a file. */
    interface Work<T> {
        T get() throws IOException;
    }

    private Mistakes() {}

    static <T> T explain(Work<T> work) {
        try {
            return work.get();
        } catch (ShortlistException e) {
            throw new IllegalArgumentException(
                    e.message().shownWith(Message.Clearance.SERVER, Mistakes::word), e.getCause());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String word(Remedy remedy) {
        return remedy.kind() == Remedy.Kind.MAP
                ? "withMapping(" + remedy.values().stream().map(Names::quote).collect(joining(", ")) + ")"
                : "call with" + CaseFormat.LOWER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, remedy.name());
    }
}
