package dev.shortlist.registry;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.util.concurrent.ExecutionError;
import com.google.common.util.concurrent.UncheckedExecutionException;
import dev.shortlist.ShortlistException;
import dev.shortlist.model.load.PmmlModel;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;

/** The models that this JVM has loaded, each once, whether it is a driver or an executor. */
public final class LoadedModels {
    private record Loaded(PmmlModel model, int bytes) {}

    /** A loaded model takes a few times the memory of its file. One that is larger than this stays, alone. */
    private static final int MAX_FILE_BYTES =
            (int) Math.min(PmmlModel.MAX_BYTES, Runtime.getRuntime().maxMemory() / 16);

    private static final Cache<String, Loaded> CACHE = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumWeight(MAX_FILE_BYTES)
            .<String, Loaded>weigher(
                    (sha256, loaded) -> Math.min(MAX_FILE_BYTES * 3 / 4, Math.max(loaded.bytes, 1 << 18)))
            .build();

    private LoadedModels() {}

    /** @param pmml called only if the model is not loaded */
    public static PmmlModel get(String sha256, Supplier<byte[]> pmml) {
        try {
            return CACHE.get(sha256, () -> {
                        byte[] bytes = pmml.get();
                        return new Loaded(PmmlModel.load(bytes), bytes.length);
                    })
                    .model;
        } catch (ExecutionException | UncheckedExecutionException | ExecutionError e) {
            throw ShortlistException.from(e);
        }
    }
}
