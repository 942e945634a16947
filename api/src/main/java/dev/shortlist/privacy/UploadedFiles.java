package dev.shortlist.privacy;

import dev.shortlist.ShortlistException;
import dev.shortlist.catalog.Definitions;
import dev.shortlist.catalog.Ref;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.erasure.ErasedKeys;
import dev.shortlist.erasure.ErasedRows;
import dev.shortlist.source.SourceDefinition;
import dev.shortlist.source.Uploads;
import dev.shortlist.source.csv.CustomerRows;
import dev.shortlist.storage.Folder;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The uploaded files that may hold customers of one entity, including files that newer uploads have replaced. */
public record UploadedFiles(ScoringEngine engine, String entity) {

    /**
     * @param source the source that the file was uploaded for; null if the file is waiting to be loaded or was left by
     *     a crash
     * @param definition the settings for reading the file; null if they are no longer known
     * @param current whether the source still reads this file
     */
    record Upload(
            Folder.Entry file,
            @Nullable String source,
            @Nullable SourceDefinition definition,
            boolean current) {}

    List<Upload> list() {
        List<Folder.Entry> files = engine.folder().allFiles(Uploads.DIRECTORY);
        List<Definitions.Entry<SourceDefinition>> sources =
                engine.sources().definitions().list();
        return files.stream()
                .map(file -> describe(file, sources))
                .filter(upload ->
                        upload.definition == null || upload.definition.entity().equals(entity))
                .toList();
    }

    private Upload describe(Folder.Entry file, List<Definitions.Entry<SourceDefinition>> sources) {
        Optional<Definitions.Entry<SourceDefinition>> reader = sources.stream()
                .filter(source -> file.path().equals(source.definition().upload()))
                .findFirst();
        String source = reader.map(Definitions.Entry::name)
                .or(() -> engine.sources().uploads().sourceOf(file.path()))
                .orElse(null);
        SourceDefinition definition = reader.map(Definitions.Entry::definition)
                .or(() -> engine.sources().uploads().definitionOf(file.path()))
                .or(() -> Optional.ofNullable(source)
                        .flatMap(engine.sources().definitions()::findDefinition)
                        .filter(found -> found.upload() != null))
                .orElse(null);
        return new Upload(file, source, definition, reader.isPresent());
    }

    /**
     * Removes the erased customers' rows from an uploaded file, and returns the number of rows removed.
     *
     * @param source the source that reads the file, or is about to; null for a file that has been replaced
     */
    public long erase(String file, SourceDefinition definition, @Nullable String source, ErasedKeys keys) {
        long rows = rowsOf(file, definition, keys::contains)
                .remove(
                        engine.catalog()::withFileLock,
                        gone -> Optional.ofNullable(source)
                                .ifPresent(name -> new ErasedRows(engine.folder(), name).add(entity, keys, gone)));
        if (rows > 0) {
            engine.sources().uploads().markShortened(file);
        }
        return rows;
    }

    /**
     * Lists the sources whose upload has a matching value in a non-key column that is named like one of the entity's
     * keys. The value may identify someone else, so those rows are not erased.
     */
    List<String> naming(Predicate<String> keys) {
        List<String> keyNames = engine.sources().keyNames(entity);
        return engine.sources().definitions().list().stream()
                .filter(source -> keyNames.stream().anyMatch(name -> names(source.definition(), name, keys)))
                .map(source -> Ref.source(source.name()).toString())
                .toList();
    }

    private boolean names(SourceDefinition source, String column, Predicate<String> keys) {
        if (source.upload() == null
                || (source.entity().equals(entity) && (source.key() == null || column.equals(source.key())))) {
            return false;
        }
        try {
            Folder file = engine.folder().resolve(source.upload());
            SourceDefinition unkeyed = source.with(null, source.csv());
            return !new CustomerRows(file, unkeyed, List.of(column), keys)
                    .read()
                    .isEmpty();
        } catch (ShortlistException unreadable) {
            return false;
        }
    }

    /** Returns a file's rows for the given keys. If the file has no key column, a column named like another source's key is used. */
    CustomerRows rowsOf(String file, SourceDefinition definition, Predicate<String> keys) {
        return new CustomerRows(
                engine.folder().resolve(file), definition, engine.sources().keyNames(entity), keys);
    }
}
