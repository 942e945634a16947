package dev.shortlist.source;

import dev.shortlist.workspace.Workspace;
import java.io.InputStream;
import java.util.UUID;

/** CSV files that users sent, kept in the workspace for as long as a source or an unfinished run needs them. */
public final class Uploads {
    public static final long MAX_BYTES = 1L << 30;
    private static final String DIRECTORY = "uploads";

    private final Workspace workspace;

    Uploads(Workspace workspace) {
        this.workspace = workspace;
    }

    /** A name that no file has. */
    public static String newFile() {
        return DIRECTORY + "/" + UUID.randomUUID() + ".csv";
    }

    public void store(String file, InputStream content) {
        workspace.folder().write(file, content::transferTo);
    }

    public void deleteIfUnused(String file) {
        String mention = "%" + file + "%";
        boolean used = workspace
                .catalog()
                .read(handle -> handle.select(
                                "select 1 from definitions where document like ? union all select 1 from runs where status <> 'succeeded' and spec like ?",
                                mention,
                                mention)
                        .mapTo(Integer.class)
                        .findFirst()
                        .isPresent());
        if (!used) {
            workspace.folder().delete(file);
        }
    }
}
