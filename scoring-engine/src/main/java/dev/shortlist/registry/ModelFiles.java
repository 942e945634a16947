package dev.shortlist.registry;

import dev.shortlist.ShortlistException;
import dev.shortlist.model.load.PmmlModel;
import dev.shortlist.storage.Folder;
import java.io.InputStream;

/** The PMML files of a workspace, each stored once under its SHA-256. */
public final class ModelFiles {
    private final Folder folder;

    public ModelFiles(Folder folder) {
        this.folder = folder;
    }

    /** Reads a user's file, plain or gzip. */
    public static byte[] read(String location) {
        Folder file = Folder.at(location);
        if (!file.exists("") || file.isDirectory("")) {
            throw ShortlistException.invalid("There is no PMML file " + file + ". Check the path.");
        }
        return file.io("", () -> {
            try (InputStream in = file.open("")) {
                return PmmlModel.read(in);
            }
        });
    }

    /** Loads and checks a file, without storing it. */
    public static PmmlModel check(byte[] pmml) {
        return LoadedModels.get(PmmlModel.sha256(pmml), () -> pmml);
    }

    public void store(PmmlModel model, byte[] pmml) {
        if (!folder.exists(file(model.sha256()))) {
            folder.write(file(model.sha256()), out -> out.write(pmml));
        }
    }

    public byte[] bytes(String sha256) {
        return folder.read(file(sha256));
    }

    public PmmlModel load(String sha256) {
        return LoadedModels.get(sha256, () -> bytes(sha256));
    }

    private static String file(String sha256) {
        return "models/" + sha256 + ".pmml";
    }
}
