package dev.shortlist.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Ticker;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class PacedBodyTest {
    @Test
    void aBodyMayTakeLongButMayNotTrickle() throws IOException {
        assertThat(readOnceASecond(64 << 10, 100)).isEqualTo(100 << 16);
        assertThat(readOnceASecond(1, 25)).isEqualTo(25);
        assertThatThrownBy(() -> readOnceASecond(1, 35)).hasMessageContaining("64 KiB a second");
    }

    private static int readOnceASecond(int bytes, int seconds) throws IOException {
        AtomicLong now = new AtomicLong();
        InputStream body = new PacedBody(new ByteArrayInputStream(new byte[bytes * seconds]), new Ticker() {
            @Override
            public long read() {
                return now.get();
            }
        });
        int total = 0;
        for (int second = 0; second < seconds; second++) {
            now.addAndGet(TimeUnit.SECONDS.toNanos(1));
            total += body.read(new byte[bytes], 0, bytes);
        }
        return total;
    }
}
