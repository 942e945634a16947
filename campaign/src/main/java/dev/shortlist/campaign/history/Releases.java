package dev.shortlist.campaign.history;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.definition.ContactCap;
import dev.shortlist.campaign.ledger.CapCheck;
import dev.shortlist.campaign.ledger.Ledger;
import dev.shortlist.campaign.ledger.LedgerEntry;
import dev.shortlist.campaign.ledger.ReleaseState;
import dev.shortlist.catalog.Catalog;
import dev.shortlist.catalog.Ref;
import dev.shortlist.catalog.Workspace;
import dev.shortlist.export.Export;
import dev.shortlist.export.Exports;
import dev.shortlist.json.Json;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Reads the releases in the catalog, which are also the contact history. {@link ReleaseChanges} writes them. */
public record Releases(Workspace workspace) {
    public static final String DIRECTORY = "releases";

    /** The SQL condition for the releases that have not been rejected, cancelled or superseded. */
    private static final String OPEN = "state in ('pending', 'ready', 'exported')";

    public ReleaseChanges changes() {
        return new ReleaseChanges(workspace.catalog(), workspace.folder(), this);
    }

    public Release get(long id) {
        return get(Long.toString(id));
    }

    /** Returns the release whose number a user typed, or throws if there is no such release. */
    public Release get(String id) {
        return find(requireNonNullElse(Longs.tryParse(id), 0L))
                .orElseThrow(() -> ShortlistException.notFound(
                        "There is no release " + Names.quote(id) + ". List the releases to see their numbers."));
    }

    /** Returns a page of releases, the newest first. */
    public List<Release> list(int limit, long offset) {
        return select("true order by id desc limit ? offset ?", limit, offset);
    }

    /** Returns a page of one campaign's releases, the newest first. */
    public List<Release> list(String campaign, int limit, long offset) {
        return select("campaign = ? order by id desc limit ? offset ?", campaign, limit, offset);
    }

    /** Returns the pending releases, and the ready or exported releases with a send date on or after {@code day}, the soonest first. */
    public List<Release> upcoming(LocalDate day) {
        return select(OPEN + " and (send_date >= ? or state = 'pending') order by send_date, id", day.toString());
    }

    /** All the releases of a campaign for one send date, the oldest first. */
    public List<Release> ofDate(String campaign, LocalDate date) {
        return select("campaign = ? and send_date = ? order by id", campaign, date.toString());
    }

    /** Returns the campaign's current release for a send date; see {@link Ledger#standing}. */
    public Optional<Release> standing(String campaign, LocalDate date) {
        return new Ledger(Lists.transform(ofDate(campaign, date), Release::entry))
                .standing()
                .flatMap(entry -> find(entry.id()));
    }

    /** Returns the releases that count as contacts and can share a window of these caps with any day between {@code from} and {@code to}. */
    public List<LedgerEntry> contacts(String entity, List<ContactCap> caps, LocalDate from, LocalDate to) {
        String first = from.minusDays(CapCheck.reachOf(caps)).toString();
        String last = to.plusDays(CapCheck.reachOf(caps)).toString();
        String near =
                "(send_date between ? and ? or exists (select 1 from exports where subject = 'release ' || releases.id and export_day between ? and ?))";
        String condition = "entity = ? and " + OPEN + " and " + near + " order by id";
        return Lists.transform(select(condition, entity, first, last, first, last), Release::entry);
    }

    /** Returns a campaign's pending, ready and exported releases whose send dates are within {@code days} before or after {@code date}. */
    public List<Release> ofCampaign(String campaign, LocalDate date, int days) {
        return select(
                OPEN + " and campaign = ? and send_date between ? and ? order by id",
                campaign,
                date.minusDays(days).toString(),
                date.plusDays(days).toString());
    }

    /** Returns the campaign's last earlier release that was cleared for sending, even if that release has been revised since. */
    public Optional<Release> clearedBefore(Release release) {
        String earlier = "campaign = ? and id < ? and state in ('ready', 'exported', 'superseded')";
        return select(earlier + " order by id desc limit 1", release.campaign(), release.id()).stream()
                .findFirst();
    }

    /** Returns every release of an entity, the newest first. */
    public List<Release> ofEntity(String entity) {
        return select("entity = ? order by id desc", entity);
    }

    public List<String> entities() {
        return workspace.catalog().list(String.class, "select distinct entity from releases");
    }

    public long countPending() {
        return workspace.catalog().one(Long.class, "select count(*) from releases where state = 'pending'");
    }

    /** Returns the names of the campaigns that have at least one release. */
    public List<String> campaignNames() {
        return workspace.catalog().list(String.class, "select distinct campaign from releases order by campaign");
    }

    /** Returns an entity's ready and exported releases with send dates from {@code first} to {@code last}, inclusive. */
    public List<Release> sent(String entity, LocalDate first, LocalDate last) {
        return select(
                "entity = ? and send_date between ? and ? and state in ('ready', 'exported') order by id",
                entity,
                first.toString(),
                last.toString());
    }

    /** Returns the pending, ready and exported releases with send dates from {@code first} to {@code last}, inclusive, the earliest first. */
    public List<Release> openBetween(LocalDate first, LocalDate last) {
        return select(
                OPEN + " and send_date between ? and ? order by send_date, id", first.toString(), last.toString());
    }

    /** How many rows a segment had at each release that version 0.1.0 made with it, the oldest first. */
    public List<Long> sizesInFirstVersion(Ref feed) {
        return select("document like ? order by id", "%\"" + feed.name() + "\":%").stream()
                .filter(release -> release.frozen().isOfFirstVersion())
                .map(release -> release.frozen().waterfall().segmentSizes().get(feed.name()))
                .filter(size -> size != null && feed.kind().equals("segment"))
                .toList();
    }

    /** Returns the releases whose lists can still be exported: not rejected, cancelled, superseded or pruned down to their contact history. */
    public List<Release> exportable() {
        return select(OPEN + " and not pruned order by id");
    }

    /** The customers who were withheld from any release of a campaign for one send date, or who bounced. */
    public List<DecisionTable> leftOutOf(String campaign, LocalDate date, String entity) {
        return ofDate(campaign, date).stream()
                .filter(release -> release.entity().equals(entity))
                .flatMap(release -> release.recipients().leftOut().stream())
                .toList();
    }

    /** The releases with a send date before this one that have not been pruned down to their contact history. */
    public List<Release> unprunedBefore(LocalDate date) {
        return select("send_date < ? and not pruned order by id", date.toString());
    }

    private List<Release> select(String condition, Object... arguments) {
        return workspace
                .catalog()
                .read(handle -> handle.select("select * from releases where " + condition, arguments)
                        .map((row, context) -> read(row))
                        .list());
    }

    private Release read(ResultSet row) throws SQLException {
        Catalog catalog = workspace.catalog();
        long id = row.getLong("id");
        List<Export> all = new Exports(catalog).of(Release.ref(id));
        List<Export> left = all.stream().filter(Export::hasLeft).toList();
        List<Bounces> bounces = all.isEmpty()
                ? List.of()
                : catalog.list(
                        Bounces.class,
                        "select *, document as decisions, loaded_at as at from bounces where release_id = ? order by number",
                        id);
        LedgerEntry entry = new LedgerEntry(
                id,
                row.getString("campaign"),
                LocalDate.parse(row.getString("send_date")),
                row.getInt("revision"),
                ReleaseState.valueOf(row.getString("state").toUpperCase(Locale.ROOT)),
                row.getObject("replaced_by") == null ? null : row.getLong("replaced_by"),
                row.getBoolean("pruned"),
                Instant.ofEpochMilli(row.getLong("created_at")),
                row.getString("author"),
                row.getLong("confirmed_export"),
                !bounces.isEmpty(),
                left.stream()
                        .map(export -> new LedgerEntry.Departure(
                                export.id(), export.at(), export.day(), export.status() == Export.Status.RUNNING))
                        .toList());
        return new Release(
                entry,
                row.getString("entity"),
                row.getString("approval") == null ? null : Json.read(row.getString("approval"), Approval.class),
                left,
                all.isEmpty()
                        ? List.of()
                        : catalog.list(
                                Withholding.class,
                                "select *, document as decisions, withheld_at as at from withholdings where release_id = ? order by number",
                                id),
                bounces,
                Json.read(row.getString("document"), Release.Frozen.class));
    }

    public Optional<Release> find(long id) {
        return select("id = ?", id).stream().findFirst();
    }
}
