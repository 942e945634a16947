package dev.shortlist.spark;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.Properties;

/** Detects a Spark version that is too old, before any class is loaded that would fail to link with it. */
public final class SparkVersion {
    private static final int OLDEST = 4;

    private SparkVersion() {}

    /** Why Shortlist cannot run on the Spark of this process; empty if it can. */
    public static Optional<String> complaint() {
        Properties build = new Properties();
        try (InputStream in =
                Resources.getResource("spark-version-info.properties").openStream()) {
            build.load(in);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        String version = build.getProperty("version");
        return Integer.parseInt(version.substring(0, version.indexOf('.'))) >= OLDEST
                ? Optional.empty()
                : Optional.of("Shortlist needs Spark 4.0 or later, and this is Spark " + version
                        + ". Submit the job to a newer Spark, or run bin/shortlist, which includes Spark.");
    }
}
