package dev.shortlist.http;

import com.google.common.base.Stopwatch;
import com.google.common.base.Ticker;
import dev.shortlist.ShortlistException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;

/** Rejects a body slower than 64 KiB a second, after 30 seconds' grace. Such a body could hold its {@link RequestMemory} reservation indefinitely. */
final class PacedBody extends FilterInputStream {
    private static final Duration GRACE = Duration.ofSeconds(30);
    private static final int MIN_BYTES_A_SECOND = 64 << 10;

    private final Stopwatch reading;
    private long count;

    PacedBody(InputStream body, Ticker clock) {
        super(body);
        reading = Stopwatch.createStarted(clock);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        int read = in.read(buffer, offset, length);
        count += Math.max(0, read);
        if (reading.elapsed().compareTo(GRACE.plusSeconds(count / MIN_BYTES_A_SECOND)) > 0) {
            throw ShortlistException.invalid("The body arrives at less than " + (MIN_BYTES_A_SECOND >> 10)
                    + " KiB a second. Send it again over a faster connection.");
        }
        return read;
    }
}
