package dev.shortlist.erasure;

import dev.shortlist.key.Keys;
import dev.shortlist.storage.Folder;
import java.util.List;
import java.util.UUID;

/**
 * Salted hashes of the {@link Keys#loose} keys of the rows that erasure took out of an uploaded source. Such a row may
 * have been the opt-out of a household, or of a customer under another spelling. So wherever the source is read to
 * leave people out, these hashes still exclude the matching customers, also after later uploads.
 */
public record ErasedRows(Folder workspace, String source) {
    /** Stores the hashes of these keys. Call this before the rows are removed, so that no crash can lose both a row and its hash. */
    public void add(String entity, ErasedKeys erasure, List<String> keys) {
        ErasedKeys known = looseKeys();
        List<String> fresh = keys.stream()
                .map(Keys::loose)
                .filter(key -> !known.contains(key))
                .toList();
        if (!fresh.isEmpty()) {
            new HashFile(entity, ErasedKeys.of(erasure.salt().orElseThrow(), fresh))
                    .write(workspace, directory() + "/" + UUID.randomUUID() + HashFile.EXTENSION);
        }
    }

    public ErasedKeys looseKeys() {
        return ErasedKeys.union(workspace.names(directory()).stream()
                .filter(name -> name.endsWith(HashFile.EXTENSION))
                .map(name -> HashFile.read(workspace, directory() + "/" + name).keys())
                .toList());
    }

    /** Deletes the source's hashes. This is called when the source is removed. */
    public void delete() {
        workspace.delete(directory());
    }

    private String directory() {
        return Erasures.DIRECTORY + "/sources/" + source;
    }
}
