package dev.shortlist.source;

import com.google.common.base.Splitter;
import com.google.common.hash.Hashing;
import com.google.common.hash.HashingInputStream;
import com.google.common.io.ByteStreams;
import dev.shortlist.Message;
import dev.shortlist.ShortlistException;
import dev.shortlist.json.Json;
import dev.shortlist.spark.SparkValues;
import dev.shortlist.storage.Folder;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The data files of a source, as they were when it was opened. Files that arrive later are no part of this reading.
 *
 * @param files the data files in path order; in a folder, empty files and files such as a README are left out
 */
public record SourceFiles(String title, Folder place, List<DataFile> files) implements SourceSnapshot {
    /** Matches the names of non-data files, such as a README. A file that may hold customers is never skipped, since it could list opt-outs. */
    private static final Pattern STRAY = Pattern.compile(
            "(?i)(readme|licen[cs]e|notes?)([.]txt)?|.*(manifest|schema|metadata)([.](json|ya?ml))?"
                    + "|~[$].*|.*_[$]folder[$]|thumbs[.]db|desktop[.]ini|.*[.](md|rst|pdf|docx?|png|jpe?g|crc|md5|sha\\d+|sql|py|r|sh|ipynb)");

    /** One file. */
    public record DataFile(Folder location, Folder.Entry entry) implements Serializable {
        /** Returns the file's path relative to the source's location; empty if the location is the file itself. */
        public String path() {
            return entry.path();
        }

        public String label() {
            return path().isEmpty() ? location.name() : path();
        }

        /** The folders between the source's location and the file. */
        public List<String> folders() {
            List<String> names = Splitter.on('/').splitToList(path());
            return names.subList(0, names.size() - 1);
        }

        /** Returns the Hive partition values in a path such as region=north/part-0.csv. A null value is returned as an empty string. */
        public Map<String, String> partitionValues() {
            Map<String, String> values = new LinkedHashMap<>();
            for (String name : folders()) {
                int equals = name.indexOf('=');
                if (equals > 0) {
                    String value = name.substring(equals + 1);
                    values.put(
                            SparkValues.inPartitionPath(name.substring(0, equals)), SparkValues.inPartitionPath(value));
                }
            }
            return values;
        }
    }

    static SourceFiles list(String title, Folder place) {
        List<DataFile> files = place.dataFiles()
                .filter(entry -> entry.path().isEmpty() || (entry.bytes() > 0 && !isStray(entry.path())))
                .map(entry -> new DataFile(place.resolve(entry.path()), entry))
                .toList();
        return new SourceFiles(title, place, files);
    }

    private static boolean isStray(String path) {
        return STRAY.matcher(path.substring(path.lastIndexOf('/') + 1)).matches();
    }

    /** Returns the file from which the source's format is detected: the first .parquet file, or else the first file. */
    DataFile typical() {
        return files.stream()
                .filter(file -> file.path().endsWith(".parquet"))
                .findFirst()
                .orElseGet(this::first);
    }

    public DataFile first() {
        return files.get(0);
    }

    @Override
    public void requireUnchanged() {
        Set<Folder.Entry> now = place.exists("") ? place.dataFiles().collect(Collectors.toSet()) : Set.of();
        for (DataFile file : files) {
            if (!now.contains(file.entry)) {
                throw ShortlistException.failed(
                        Message.of("The file ")
                                .then(file.label(), Message.Clearance.CUSTOMER_DATA)
                                .then(" of " + title
                                        + " changed while it was read, so its rows may be a mix of old and new."
                                        + " Try again when it has been loaded."),
                        null);
            }
        }
    }

    @Override
    public Optional<String> version() {
        return Optional.of(Json.digest(files.stream()
                .map(file -> List.of(file.path(), file.entry.version()))
                .toList()));
    }

    @Override
    public String contentHash() {
        return place.io(first().path(), () -> {
            try (HashingInputStream in =
                    new HashingInputStream(Hashing.sha256(), first().location.open(""))) {
                ByteStreams.exhaust(in);
                return in.hash().toString();
            }
        });
    }
}
