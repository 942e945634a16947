package dev.shortlist.export;

import static java.util.Objects.requireNonNullElse;

import dev.shortlist.storage.Folder;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * A list as the one file that a client fetches. It is made whole first, so its checksum is known before a byte leaves.
 * Several files are zipped with their manifest.
 */
public final class Download implements Destination, AutoCloseable {
    private static final String MANIFEST = "manifest.json";

    private final Draft draft;
    private final ListFormat format;
    private String file = "";
    private String mediaType = "";

    public Download(Folder workspace, ListFormat format) {
        draft = Draft.in(workspace);
        this.format = format;
    }

    @Override
    public Written write(OutgoingList list, Gate gate) {
        List<WrittenFile> files = list.files().stream()
                .map(each -> draft.write(
                        requireNonNullElse(each.name(), list.subject().name()) + format.extension(), each, format))
                .toList();
        WrittenFile sent = list.isSplit() ? zip(new Manifest(list.subject(), files)) : files.get(0);
        Written written = new Written(files, sent.sha256(), null);
        gate.pass(written, () -> file = sent.file());
        mediaType = list.isSplit()
                ? "application/zip"
                : switch (format) {
                    case CSV ->
                        "text/csv; charset="
                                + list.files().get(0).csv().encoding().name().toLowerCase(Locale.ROOT);
                    case XLSX -> "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";
                    case PARQUET -> "application/vnd.apache.parquet";
                };
        return written;
    }

    private WrittenFile zip(Manifest manifest) {
        draft.write(MANIFEST, manifest);
        return draft.write("list.zip", 0, 0, out -> {
            ZipOutputStream zip = new ZipOutputStream(out);
            for (String name : Stream.concat(manifest.files().stream().map(WrittenFile::file), Stream.of(MANIFEST))
                    .toList()) {
                zip.putNextEntry(new ZipEntry(name));
                draft.folder().copy(name, zip);
            }
            zip.finish();
            return 0;
        });
    }

    public String mediaType() {
        return mediaType;
    }

    /** Returns the file's extension with its dot, such as {@code .csv}. */
    public String extension() {
        return file.substring(file.lastIndexOf('.'));
    }

    public void copyTo(OutputStream out) throws IOException {
        draft.folder().copy(file, out);
    }

    @Override
    public void close() {
        draft.close();
    }

    @Override
    public String toString() {
        return format.name();
    }
}
