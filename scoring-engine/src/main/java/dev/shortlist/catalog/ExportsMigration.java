package dev.shortlist.catalog;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Preconditions;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.flywaydb.core.api.MigrationVersion;
import org.flywaydb.core.api.migration.Context;
import org.flywaydb.core.api.migration.JavaMigration;
import org.jspecify.annotations.Nullable;

/**
 * Migration V9: fills the {@code exports} table from the audit log, which was the only record of exports up to catalog
 * V7. A migrated export of a release counts for contact caps on its send date alone, as it did before.
 */
final class ExportsMigration implements JavaMigration {
    private static final Pattern DETAIL = Pattern.compile(
            "(?<count>\\d+)(?<scores> scores)?(?: from rank (?<first>\\d+))?(?: up to rank (?<last>\\d+))?"
                    + "(?:.*? to (?!(?:CSV|XLSX)(?:,|$))(?<place>.+?)(?=, allowing \\[|, \\d+ withheld|, SHA-256|$))?.*",
            Pattern.DOTALL);
    private static final Pattern CHECKSUM = Pattern.compile("SHA-256 (\\p{XDigit}{64})");

    /** Each audited download, with how many batches of withheld and of bounced customers its release had by then. */
    private static final String DOWNLOADS = """
            select audit.*, send_date, exported_at,
                audit.id = (select min(id) from audit same where same.subject = audit.subject and action = 'downloaded') as is_first,
                (select count(*) from withholdings where release_id = releases.id and not after_export) as withheld_at_first,
                (select count(*) from withholdings where release_id = releases.id and withheld_at <= logged_at) as withheld,
                (select count(*) from bounces where release_id = releases.id and loaded_at <= logged_at) as bounced
            from audit left join releases on audit.subject = 'release ' || releases.id
            where action = 'downloaded' and subject not like 'source %' order by audit.id""";

    @Override
    public void migrate(Context context) throws SQLException {
        Connection catalog = context.getConnection();
        try (Statement statement = catalog.createStatement();
                PreparedStatement insert = catalog.prepareStatement(
                        "insert into exports (subject, actor, detail, exported_at, export_day, destination, row_count, checksum, contents, status) values (?, ?, ?, ?, ?, ?, ?, ?, ?, 'done')")) {
            try (ResultSet download = statement.executeQuery(DOWNLOADS)) {
                while (download.next()) {
                    copy(download, insert);
                }
            }
            for (String column : List.of("cancelled", "approval_status", "exported_at", "written_at")) {
                statement.execute("alter table releases drop column " + column);
            }
            statement.execute("alter table withholdings drop column after_export");
        }
    }

    private static void copy(ResultSet download, PreparedStatement insert) throws SQLException {
        Matcher detail = DETAIL.matcher(download.getString("detail"));
        Preconditions.checkState(detail.matches(), "Audit entry %s has no count", download.getLong("id"));
        boolean first = download.getBoolean("is_first") && download.getObject("exported_at") != null;
        long at = download.getLong(first ? "exported_at" : "logged_at");
        long count = Long.parseLong(detail.group("count"));
        long firstRank = Long.parseLong(requireNonNullElse(detail.group("first"), "1"));
        String contents = switch (Ref.parse(download.getString("subject")).kind()) {
            case "release" ->
                "'recipients', 'withholdings': " + download.getLong(first ? "withheld_at_first" : "withheld")
                        + ", 'bounces': " + (first ? 0 : download.getLong("bounced"));
            case "segment" -> "'holdout'";
            default ->
                detail.group("scores") == null
                        ? "'rejects'"
                        : "'scores', 'first_rank': " + firstRank + ", 'last_rank': "
                                + requireNonNullElse(detail.group("last"), firstRank + count - 1);
        };
        LocalDate day = LocalDate.ofInstant(Instant.ofEpochMilli(at), ZoneOffset.UTC);
        Matcher checksum = CHECKSUM.matcher(detail.group());
        insert.setString(1, download.getString("subject"));
        insert.setString(2, download.getString("actor"));
        insert.setString(3, detail.group());
        insert.setLong(4, at);
        insert.setString(5, requireNonNullElse(download.getString("send_date"), day.toString()));
        insert.setString(6, detail.group("place"));
        insert.setLong(7, count);
        insert.setString(8, checksum.find() ? checksum.group(1) : null);
        insert.setString(9, ("{'kind': " + contents + "}").replace('\'', '"'));
        insert.execute();
    }

    @Override
    public MigrationVersion getVersion() {
        return MigrationVersion.fromVersion("9");
    }

    @Override
    public String getDescription() {
        return "exports from the audit log";
    }

    @Override
    public @Nullable Integer getChecksum() {
        return null;
    }

    @Override
    public boolean canExecuteInTransaction() {
        return true;
    }
}
