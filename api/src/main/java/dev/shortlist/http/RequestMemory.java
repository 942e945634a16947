package dev.shortlist.http;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.shortlist.ShortlistException;
import io.javalin.http.Context;
import java.time.Duration;
import java.util.concurrent.Semaphore;

/**
 * Limits the heap that all request bodies may use together. A request reserves its share before it reads a byte, so a
 * request that has started reading never waits for another.
 */
public final class RequestMemory {
    /** A body up to this size needs no reservation: the server has too few threads for such bodies to exhaust the heap. */
    static final int FREE_BYTES = 8 << 10;

    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final Semaphore freeKibibytes;
    private final long largestShare;

    /** Gives request bodies a third of the heap. The rest is for Spark and the loaded models. */
    public RequestMemory() {
        long bytes = Runtime.getRuntime().maxMemory() / 3;
        freeKibibytes = new Semaphore(kibibytes(bytes));
        // Cap one reservation at three quarters of the pool, so that the largest request leaves room for small ones.
        largestShare = bytes / 4 * 3;
    }

    /** Estimates the heap for a JSON body: 4 times its length for copies, plus 40 times the part (up to 1 MiB) that is parsed into a tree. */
    static long costOfJson(long length) {
        return 4 * length + 40 * Math.min(length, 1 << 20);
    }

    /** Estimates the heap for a model file. The file may be compressed 20 to 1, and validation takes 10 times its uncompressed size. */
    static long costOfModel(long length) {
        return 200 * length;
    }

    /** Attaches a memory reservation to the request. The reservation is zero until the request reads a body. */
    public void open(Context context) {
        context.attribute(Share.ATTRIBUTE, new Share(this));
    }

    public void close(Context context) {
        Share.of(context).shrinkTo(0);
    }

    private static int kibibytes(long bytes) {
        return Math.toIntExact(bytes >> 10);
    }

    /** The memory that one request has reserved. */
    static final class Share {
        private static final String ATTRIBUTE = "memory";

        private final RequestMemory memory;
        private int held;

        private Share(RequestMemory memory) {
            this.memory = memory;
        }

        static Share of(Context context) {
            return requireNonNull(context.<Share>attribute(ATTRIBUTE));
        }

        void reserve(long bytes) {
            int wanted = kibibytes(Math.min(bytes, memory.largestShare));
            if (!Uninterruptibles.tryAcquireUninterruptibly(memory.freeKibibytes, wanted, PATIENCE)) {
                throw ShortlistException.busy(
                        "Other large requests hold the server's memory. Try again in a few seconds, or send less at once.");
            }
            held += wanted;
        }

        void shrinkTo(long bytes) {
            int excess = Math.max(0, held - kibibytes(bytes));
            held -= excess;
            memory.freeKibibytes.release(excess);
        }
    }
}
