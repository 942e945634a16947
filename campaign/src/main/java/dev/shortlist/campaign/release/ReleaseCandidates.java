package dev.shortlist.campaign.release;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.Waterfall;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.run.store.Run;
import dev.shortlist.source.KeyColumn;
import dev.shortlist.source.Table;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataTypes;

/** The customers that a release chose among, laid out for Spark. */
public final class ReleaseCandidates {
    private ReleaseCandidates() {}

    public static Candidates of(ScoringEngine engine, Release release) {
        Run run = engine.runs().get(release.frozen().run());
        return release.frozen().campaign().offers().isEmpty()
                ? new Candidates(engine, run)
                : new Candidates(engine, run, release.frozen().rescued());
    }

    /** Returns the values of the release's grouping column, such as regions, that at least one customer still has. */
    public static Set<String> groupsPresent(ScoringEngine engine, Release release) {
        try (Candidates candidates = of(engine, release)) {
            Table table = candidates.table();
            String per = requireNonNull(release.frozen().campaign().cut().per());
            Column group = KeyColumn.of(table, table.column(per)).cast(DataTypes.StringType);
            List<Waterfall.Group> groups =
                    requireNonNull(release.frozen().waterfall().groups());
            Dataset<Row> listed =
                    table.rows().where(group.isInCollection(Lists.transform(groups, Waterfall.Group::group)));
            return listed.select(group).distinct().collectAsList().stream()
                    .map(row -> row.getString(0))
                    .collect(Collectors.toSet());
        }
    }
}
