package dev.shortlist.model.load;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.util.concurrent.ExecutionError;
import com.google.common.util.concurrent.UncheckedExecutionException;
import dev.shortlist.ShortlistException;
import dev.shortlist.model.ScoringModel;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The models that this JVM has loaded, each once, whether it is a driver or an executor. */
public final class LoadedModels {
    private record Loaded(PmmlModel model, int bytes) {}

    /** The cache's limit in file bytes; a loaded model takes a few times its file's size. A single model over the limit is still cached. */
    private static final int MAX_FILE_BYTES =
            (int) Math.min(PmmlModel.MAX_BYTES, Runtime.getRuntime().maxMemory() / 16);

    private static final Cache<String, Loaded> CACHE = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumWeight(MAX_FILE_BYTES)
            .<String, Loaded>weigher(
                    (sha256, loaded) -> Math.min(MAX_FILE_BYTES * 3 / 4, Math.max(loaded.bytes, 1 << 18)))
            .build();

    /** Every model that something still refers to. A formula keeps its component models in memory, so it is cached only here. */
    private static final Cache<String, ScoringModel> IN_USE =
            CacheBuilder.newBuilder().weakValues().build();

    private LoadedModels() {}

    /** Returns the cached model with this SHA-256, or null if the model is not loaded. */
    public static @Nullable ScoringModel find(String sha256) {
        Loaded loaded = CACHE.getIfPresent(sha256);
        return loaded != null ? loaded.model : IN_USE.getIfPresent(sha256);
    }

    public static <M extends ScoringModel> M keep(M model) {
        IN_USE.put(model.sha256(), model);
        return model;
    }

    /** @param pmml called only if the model is not loaded */
    public static PmmlModel get(String sha256, Supplier<byte[]> pmml) {
        try {
            return CACHE.get(sha256, () -> {
                        byte[] bytes = pmml.get();
                        return new Loaded(keep(PmmlModel.load(sha256, bytes)), bytes.length);
                    })
                    .model;
        } catch (ExecutionException | UncheckedExecutionException | ExecutionError e) {
            throw ShortlistException.from(e);
        }
    }
}
