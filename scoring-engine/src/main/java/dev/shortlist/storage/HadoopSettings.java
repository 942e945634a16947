package dev.shortlist.storage;

import com.google.common.base.Suppliers;
import dev.shortlist.ShortlistException;
import dev.shortlist.spark.Spark;
import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.hadoop.util.VersionInfo;

/**
 * The Hadoop settings of the driver that differ from the defaults, credentials among them. They travel with each {@link
 * Folder}, since an executor has neither the driver's system properties nor, on some clusters, its site files.
 */
record HadoopSettings(Map<String, String> changed) implements Serializable {
    static final HadoopSettings NONE = new HadoopSettings(Map.of());

    private static final Supplier<HadoopSettings> OF_DRIVER = Suppliers.memoize(HadoopSettings::read);
    private static final Map<HadoopSettings, Configuration> LOADED = new ConcurrentHashMap<>();

    static HadoopSettings ofDriver() {
        return OF_DRIVER.get();
    }

    private static HadoopSettings read() {
        Configuration all = Spark.hadoopConfiguration();
        Map<String, String> changed = new HashMap<>();
        all.forEach(setting -> {
            String[] origins = all.getPropertySources(setting.getKey());
            if (origins == null || !origins[origins.length - 1].endsWith("-default.xml")) {
                changed.put(setting.getKey(), setting.getValue());
            }
        });
        return new HadoopSettings(changed);
    }

    /** Returns the configuration with these settings. The object is shared and must not be modified. */
    Configuration configuration() {
        return LOADED.computeIfAbsent(this, unused -> {
            Configuration configuration = new Configuration();
            changed.forEach(configuration::set);
            return configuration;
        });
    }

    /** Returns the file system for a location. Hadoop caches one instance for each store, and closes it when the process ends. */
    FileSystem fileSystem(URI place) throws IOException {
        String scheme = place.getScheme();
        try {
            FileSystem.getFileSystemClass(scheme, configuration());
        } catch (UnsupportedFileSystemException | RuntimeException e) {
            throw ShortlistException.invalid(
                    "No Hadoop connector for " + scheme + ":// is installed. "
                            + (scheme.equals("s3")
                                    ? "Write s3a:// instead."
                                    : "Add its jars with SHORTLIST_CLASSPATH; or pass them to spark-submit, as with --packages org.apache.hadoop:hadoop-aws:"
                                            + VersionInfo.getVersion() + " for s3a://."),
                    e);
        }
        return FileSystem.get(place, configuration());
    }

    @Override
    public String toString() {
        return changed.keySet().toString();
    }
}
