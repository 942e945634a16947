package dev.shortlist.http;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.shortlist.ShortlistException;
import io.javalin.http.Context;
import java.time.Duration;
import java.util.concurrent.Semaphore;

/**
 * The heap that the bodies of all requests may take together. A request reserves its share before it reads a byte, so
 * one that has begun never waits for another.
 */
public final class RequestMemory {
    /** A body up to this size needs no share: the server has too few threads for such bodies to matter. */
    static final int FREE_BYTES = 8 << 10;

    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final Semaphore freeKibibytes;
    private final long largestShare;

    /** The rest of the heap is for Spark and the loaded models. */
    public RequestMemory() {
        long bytes = Runtime.getRuntime().maxMemory() / 3;
        freeKibibytes = new Semaphore(kibibytes(bytes));
        // The largest request runs with no other large one, and leaves room for the small.
        largestShare = bytes / 4 * 3;
    }

    /** The bytes are copied as they are read, and a tree of empty objects is up to 40 times the size of its text. */
    static long costOfJson(long length) {
        return 4 * length + 40 * Math.min(length, 1 << 20);
    }

    /** Allows for a file that is zipped to a twentieth, and takes ten times its size while it is checked. */
    static long costOfPmml(long length) {
        return 200 * length;
    }

    /** Gives a request its share, which is empty until it reads a body. */
    public void open(Context context) {
        context.attribute(Share.ATTRIBUTE, new Share(this));
    }

    public void close(Context context) {
        Share.of(context).shrinkTo(0);
    }

    private static int kibibytes(long bytes) {
        return Math.toIntExact(bytes >> 10);
    }

    /** What one request holds. */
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
                throw new ShortlistException(
                        ShortlistException.Code.BUSY,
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
