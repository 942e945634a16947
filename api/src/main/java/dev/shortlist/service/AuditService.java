package dev.shortlist.service;

import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.catalog.Actor;
import dev.shortlist.catalog.Catalog;
import dev.shortlist.catalog.Ref;
import dev.shortlist.json.Fields;
import dev.shortlist.json.Json;
import dev.shortlist.source.AsOf;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.RowSource;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Searches the audit log, and exports what it finds. */
public record AuditService(Catalog catalog, AuditLog audit) {
    private static final int ROWS_PER_READ = 10_000;
    private static final List<Field> CSV_FIELDS = Stream.of("at", "actor", "role", "action", "subject", "detail")
            .map(name -> new Field(name, Field.Type.TEXT))
            .toList();

    /** One entry of the audit log: who did what to which object, and when. */
    public record Entry(long id, Instant at, String actor, String role, String action, String subject, String detail) {}

    /**
     * Which entries to find. A null component matches every entry, and letter case is ignored.
     *
     * @param person a token's name, or a person's id or any name that they have had
     * @param object one thing, such as "release 3", or a kind, such as "release"
     * @param from the first day, in the workspace's time zone; {@code to} is the last
     */
    public record Query(
            @Nullable String person,
            @Nullable String action,
            @Nullable String object,
            @Nullable LocalDate from,
            @Nullable LocalDate to) {
        public static Query read(Fields fields) {
            Query query = new Query(
                    fields.text("person"),
                    fields.text("action"),
                    fields.text("object"),
                    fields.parsed("from", AsOf::parse),
                    fields.parsed("to", AsOf::parse));
            if (query.from != null && query.to != null && query.to.isBefore(query.from)) {
                fields.problem("to", "the last day is before the first. Swap from and to.");
            }
            return query;
        }
    }

    /** A SQL condition and its arguments. */
    private record Condition(String sql, List<?> arguments) {
        Condition and(String more, List<?> values) {
            return new Condition(
                    sql + " and " + more,
                    Stream.concat(arguments.stream(), values.stream()).toList());
        }
    }

    /** Returns a page of the matching entries, newest first. */
    public List<Entry> find(Caller caller, Query query, Page page) {
        caller.may().readAuditLog().require();
        return select(conditionOf(query), page);
    }

    /** Returns all the matching entries, newest first, as rows that are read a few at a time. The export is itself recorded. */
    public RowSource export(Caller caller, Query query) {
        caller.may().readAuditLog().require();
        Condition condition = conditionOf(query);
        long newest = catalog.one(Long.class, "select coalesce(max(id), 0) from audit");
        audit.record(caller, AuditLog.DOWNLOADED, new Ref("audit", "log"), Json.write(query));
        return new RowSource.FromReader(CSV_FIELDS, -1, 1, (part, action) -> {
            for (long last = newest; last > 0; last -= ROWS_PER_READ) {
                select(condition.and("id > ? and id <= ?", List.of(last - ROWS_PER_READ, last)), Page.ALL)
                        .forEach(entry -> action.accept(new Object[] {
                            entry.at.toString(), entry.actor, entry.role, entry.action, entry.subject, entry.detail
                        }));
            }
        });
    }

    private List<Entry> select(Condition condition, Page page) {
        Object[] arguments = Stream.concat(condition.arguments.stream(), Stream.of(page.limit(), page.offset()))
                .toArray();
        return catalog.list(
                Entry.class,
                "select *, logged_at as at from audit where " + condition.sql + " order by id desc limit ? offset ?",
                arguments);
    }

    private Condition conditionOf(Query query) {
        Condition condition = new Condition("true", List.of());
        if (query.person != null) {
            List<String> labels = labelsOf(query.person.strip());
            // Concatenating keeps the database from using the index of actors, with which it would sort all of a busy
            // actor's entries.
            condition = condition.and("actor || '' in (null" + ", ?".repeat(labels.size()) + ")", labels);
        }
        if (query.action != null) {
            condition = condition.and("action = lower(?)", List.of(query.action.strip()));
        }
        if (query.object != null) {
            String words = query.object.strip() + " ";
            condition = condition.and(
                    "lower(substr(subject || ' ', 1, ?)) = lower(?)",
                    List.of(words.codePointCount(0, words.length()), words));
        }
        if (query.from != null) {
            condition = condition.and("logged_at >= ?", List.of(startOf(query.from)));
        }
        return query.to == null ? condition : condition.and("logged_at < ?", List.of(startOf(query.to.plusDays(1))));
    }

    /** Returns every label in the log of the actors that a name or id matches, so that a renamed person's entries are all found. */
    private List<String> labelsOf(String person) {
        List<Actor> actors = catalog.list(String.class, "select distinct actor from audit").stream()
                .map(Actor::new)
                .toList();
        Set<String> ids = actors.stream()
                .filter(actor -> actor.id().endsWith("#" + person)
                        || Stream.of(actor.name(), actor.id(), actor.label()).anyMatch(person::equalsIgnoreCase))
                .map(Actor::id)
                .collect(Collectors.toSet());
        return actors.stream()
                .filter(actor -> ids.contains(actor.id()))
                .map(Actor::label)
                .toList();
    }

    private long startOf(LocalDate day) {
        return day.atStartOfDay(catalog.zone().orElse(ZoneOffset.UTC))
                .toInstant()
                .toEpochMilli();
    }
}
