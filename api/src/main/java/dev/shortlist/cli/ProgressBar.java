package dev.shortlist.cli;

import static dev.shortlist.Texts.formatted;

import dev.shortlist.run.store.Progress;
import java.io.PrintStream;
import java.util.concurrent.TimeUnit;

/** Shows a run's progress: redrawn in place on a terminal, and as a line now and then in a log. */
final class ProgressBar implements AutoCloseable {
    private static final int WIDTH = 24;
    private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long LOG_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final PrintStream err;
    private final boolean terminal = Boolean.getBoolean("shortlist.terminal");
    private long due = System.nanoTime() + QUIET_NANOS;
    private boolean drawn;

    ProgressBar(PrintStream err) {
        this.err = err;
    }

    synchronized void show(Progress progress) {
        if (!terminal && (System.nanoTime() < due || progress.rows() == 0)) {
            return;
        }
        int filled = (int) (WIDTH * progress.fraction());
        String line = formatted(
                "%-8s [%s%s] %3.0f%%  %,d rows  %,d rows/s",
                progress.stage(),
                "#".repeat(filled),
                ".".repeat(WIDTH - filled),
                100 * progress.fraction(),
                progress.rows(),
                progress.rowsPerSecond());
        err.print(terminal ? "\r" + line + "\033[K" : line + "\n");
        err.flush();
        due = System.nanoTime() + LOG_NANOS;
        drawn = true;
    }

    @Override
    public synchronized void close() {
        if (terminal && drawn) {
            err.print("\r\033[K");
            err.flush();
        }
    }
}
