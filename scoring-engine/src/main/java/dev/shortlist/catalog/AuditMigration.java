package dev.shortlist.catalog;

import dev.shortlist.json.Json;
import java.net.URL;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.flywaydb.core.api.MigrationVersion;
import org.flywaydb.core.api.migration.Context;
import org.flywaydb.core.api.migration.JavaMigration;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;

/** Migration V12: redacts the database and webhook URLs in the audit log's definitions, as {@link SecretUrls} does for display. */
final class AuditMigration implements JavaMigration {
    private static final Pattern URL =
            Pattern.compile("(\"location\":(?=\"jdbc:)|\"notify\":)(\"(?:[^\"\\\\]++|\\\\.)*+\")");

    @Override
    public MigrationVersion getVersion() {
        return MigrationVersion.fromVersion("12");
    }

    @Override
    public String getDescription() {
        return "audit without secrets";
    }

    @Override
    public @Nullable Integer getChecksum() {
        return null;
    }

    @Override
    public boolean canExecuteInTransaction() {
        return true;
    }

    @Override
    public void migrate(Context context) {
        Handle handle = Jdbi.create(context.getConnection()).open();
        handle.select("select id, detail from audit where action in ('created', 'changed')")
                .map((row, unused) -> Map.entry(row.getLong("id"), row.getString("detail")))
                .list()
                .forEach(entry -> handle.execute(
                        "update audit set detail = ? where id = ?",
                        URL.matcher(entry.getValue())
                                .replaceAll(url -> Matcher.quoteReplacement(url.group(1)
                                        + Json.write(SecretUrls.shown(Json.read(url.group(2), String.class))))),
                        entry.getKey()));
    }
}
