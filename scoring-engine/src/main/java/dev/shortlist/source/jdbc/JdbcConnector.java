package dev.shortlist.source.jdbc;

import dev.shortlist.source.Connector;
import dev.shortlist.source.Origin;
import dev.shortlist.source.Source;
import dev.shortlist.source.SourceDefinition;
import dev.shortlist.source.Table;

/** A table, view or query of a database. */
public record JdbcConnector() implements Connector {
    @Override
    public boolean accepts(SourceDefinition source) {
        return source.origin() instanceof Origin.Jdbc;
    }

    @Override
    public Table open(Source source, Context context) {
        return JdbcTable.open(source, context.session(), context.purpose());
    }
}
