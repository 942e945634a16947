package dev.shortlist.erasure;

import dev.shortlist.Message;
import dev.shortlist.ShortlistException;
import dev.shortlist.storage.Folder;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The file of salted key hashes that an erasure keeps. The file needs no catalog, so the erasure can be reapplied to a restored backup. */
public record HashFile(String entity, ErasedKeys keys) {
    public static final String EXTENSION = ".hashes";

    private static final String FORMAT = "Shortlist erasure 1";

    public static HashFile read(Folder folder, String file) {
        byte[] bytes = folder.read(file);
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes))) {
            if (!in.readUTF().equals(FORMAT)) {
                throw new IOException("Another format");
            }
            return new HashFile(in.readUTF(), ErasedKeys.read(in));
        } catch (IOException e) {
            throw ShortlistException.failed(
                    Message.of("The file ")
                            .thenServerDetail(folder.resolve(file))
                            .then(" is truncated, or is not the hash file of an erasure. Copy it again."),
                    e);
        }
    }

    /** Reads a folder's hash files, merged into one for each entity. Erasures that were stopped before their commit are skipped. */
    public static List<HashFile> readAll(Folder folder) {
        return folder.names("").stream()
                .filter(name -> name.endsWith(EXTENSION) && folder.exists(Erasures.markerOf(name)))
                .map(name -> read(folder, name))
                .collect(Collectors.groupingBy(
                        HashFile::entity, TreeMap::new, Collectors.mapping(HashFile::keys, Collectors.toList())))
                .entrySet()
                .stream()
                .map(entity -> new HashFile(entity.getKey(), ErasedKeys.union(entity.getValue())))
                .toList();
    }

    void write(Folder folder, String file) {
        folder.write(file, bytes -> {
            DataOutputStream out = new DataOutputStream(bytes);
            out.writeUTF(FORMAT);
            out.writeUTF(entity);
            keys.write(out);
            out.flush();
        });
    }
}
