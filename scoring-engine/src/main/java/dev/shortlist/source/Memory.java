package dev.shortlist.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.shortlist.workspace.Folder;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets a source keep the decisions that it made for a run, such as where it cut a table, so that the run has the same
 * pieces when it is resumed. Until it is given a folder it remembers nothing.
 */
public final class Memory {
    private volatile @Nullable Folder folder;

    public void keepIn(Folder place) {
        folder = place;
    }

    /** The answer that was given to this question before, or else a new one. */
    public <T> T recall(String question, Class<T> type, Supplier<T> answer) {
        Folder place = folder;
        String file = "decision-" + Hashing.sha256().hashString(question, UTF_8) + ".json";
        if (place != null && place.exists(file)) {
            return place.readJson(file, type);
        }
        T value = answer.get();
        if (place != null) {
            place.writeJson(file, value);
        }
        return value;
    }
}
