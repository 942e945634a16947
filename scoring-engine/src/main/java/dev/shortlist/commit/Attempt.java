package dev.shortlist.commit;

import com.google.common.collect.Iterables;
import dev.shortlist.ShortlistException;
import dev.shortlist.erasure.Erasures;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** One attempt at a {@link Committer}'s work. The attempt tracks the folders that the work writes, and commits the result. */
public final class Attempt implements AutoCloseable {
    private final Committer committer;
    private final Erasures.Stamp start;
    private final List<String> scratch = new ArrayList<>();
    private final List<String> outputs = new ArrayList<>();
    private boolean overtaken;
    private boolean mayHaveCommitted;

    Attempt(Committer committer, Erasures.Stamp start) {
        this.committer = committer;
        this.start = start;
    }

    /** Returns how far customer erasures had got when this attempt began, so that a later erasure can be detected. */
    public Erasures.Stamp start() {
        return start;
    }

    /** Names a new folder of the workspace, which is deleted when this attempt ends. */
    public String scratch(String prefix) {
        return addFolder(scratch, prefix);
    }

    /** Names a new folder of the workspace, which is kept only if this attempt commits. */
    public String output(String prefix) {
        return addFolder(outputs, prefix);
    }

    /** Makes a change in one transaction, unless customers have been erased since this attempt began. */
    public <T> T commit(Supplier<T> change) {
        return commit(() -> true, change);
    }

    /** @param unchanged tests, inside the transaction, whether everything else that the work read still holds */
    public <T> T commit(BooleanSupplier unchanged, Supplier<T> change) {
        return committer.workspace().catalog().write(handle -> {
            requireUnchanged(unchanged.getAsBoolean());
            T result = change.get();
            // A commit that reports a failure may have happened all the same.
            mayHaveCommitted = true;
            return result;
        });
    }

    /** Returns true if an erasure may have replaced or deleted files while this attempt read them. */
    public boolean isDisturbed() {
        return start.removing() > 0 || committer.erasures().stamp().version() != start.version();
    }

    void requireUnchanged(boolean unchanged) {
        overtaken = !unchanged || committer.erasures().stamp().version() != start.version();
        if (overtaken) {
            throw ShortlistException.busy("Data changed during this work.");
        }
    }

    private static String addFolder(List<String> folders, String prefix) {
        String folder = prefix + UUID.randomUUID();
        folders.add(folder);
        return folder;
    }

    boolean wasOvertaken() {
        return overtaken;
    }

    boolean mayHaveCommitted() {
        return mayHaveCommitted;
    }

    @Override
    public void close() {
        Iterables.concat(scratch, mayHaveCommitted ? List.<String>of() : outputs)
                .forEach(committer.workspace().folder()::delete);
    }
}
