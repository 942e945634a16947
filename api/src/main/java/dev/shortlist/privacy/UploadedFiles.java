package dev.shortlist.privacy;

import dev.shortlist.catalog.Definitions;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.source.SourceDefinition;
import dev.shortlist.source.Uploads;
import dev.shortlist.source.csv.CustomerRows;
import dev.shortlist.storage.Folder;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The uploads that may hold customers of one entity, the replaced ones among them. */
public record UploadedFiles(ScoringEngine engine, String entity) {

    /**
     * @param source the one that it was sent for; null for a file that only waits to be loaded, or was left by a crash
     * @param definition how to read it; null if that is not known any more
     * @param current whether its source still reads it
     */
    record Upload(
            Folder.Entry file,
            @Nullable String source,
            @Nullable SourceDefinition definition,
            boolean current) {}

    List<Upload> list() {
        List<Folder.Entry> files = engine.folder().allFiles(Uploads.DIRECTORY);
        return files.stream()
                .map(this::describe)
                .filter(upload ->
                        upload.definition == null || upload.definition.entity().equals(entity))
                .toList();
    }

    private Upload describe(Folder.Entry file) {
        Optional<Definitions.Entry<SourceDefinition>> reader = engine.sources().definitions().list().stream()
                .filter(source -> file.path().equals(source.definition().upload()))
                .findFirst();
        String source = reader.map(Definitions.Entry::name)
                .or(() -> engine.sources().uploads().sourceOf(file.path()))
                .orElse(null);
        SourceDefinition definition = source == null
                ? null
                : engine.sources()
                        .definitions()
                        .find(source)
                        .map(Definitions.Entry::definition)
                        .filter(found -> found.upload() != null)
                        .orElse(null);
        return new Upload(file, source, definition, reader.isPresent());
    }

    /** Without a key, a file's customers are told by a column that is named like the key of another source. */
    public CustomerRows rowsOf(String file, SourceDefinition definition, Predicate<String> keys) {
        return new CustomerRows(
                engine.folder().resolve(file), definition, engine.sources().keyNames(entity), keys);
    }
}
