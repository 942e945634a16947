package dev.shortlist.source;

import dev.shortlist.Message;
import dev.shortlist.ShortlistException;
import dev.shortlist.storage.Folder;
import java.io.InputStream;
import java.util.List;

/** Opens a file, a folder of files or an upload, using the first of {@code formats} that recognises the data. */
public record FileConnector(Folder workspace, List<FileFormat> formats) implements Connector {
    private static final int MAGIC_BYTES = 4;

    @Override
    public boolean accepts(SourceDefinition source) {
        return source.origin() instanceof Origin.Files || source.origin() instanceof Origin.Upload;
    }

    @Override
    public Table open(Source source, Context context) {
        String upload = source.definition().upload();
        SourceFiles files = upload != null ? SourceFiles.list(source.title(), workspace.resolve(upload)) : list(source);
        Folder first = files.typical().location();
        // An upload is CSV, whatever it starts with.
        byte[] start = upload != null
                ? new byte[0]
                : first.io("", () -> {
                    try (InputStream in = first.open("")) {
                        return in.readNBytes(MAGIC_BYTES);
                    }
                });
        return formats.stream()
                .filter(format -> format.recognises(first.name(), start))
                .findFirst()
                .orElseThrow(() -> ShortlistException.invalid(Message.of("The file ")
                        .thenServerDetail(first)
                        .then(" is not Parquet, CSV or .xlsx. Save it as one of those.")))
                .open(files, source.definition(), context.session());
    }

    private static SourceFiles list(Source source) {
        Folder place = source.places().get(0);
        if (!place.exists("")) {
            throw ShortlistException.invalid(Message.of("There is no file or folder ")
                    .thenServerDetail(place)
                    .then(". Check the path"
                            + (source.name() == null ? "." : " in the location of source " + source.name() + ".")));
        }
        SourceFiles files = TableFormats.committed(SourceFiles.list(source.title(), place));
        if (files.files().isEmpty()) {
            throw ShortlistException.invalid(Message.of("The folder ")
                    .thenServerDetail(place)
                    .then(" holds no data files. Check the path, and that the data has been loaded."));
        }
        return files;
    }
}
