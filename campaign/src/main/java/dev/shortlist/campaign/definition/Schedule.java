package dev.shortlist.campaign.definition;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;
import static java.util.stream.Collectors.joining;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Sets;
import com.google.common.primitives.Ints;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.export.FileDestination;
import dev.shortlist.json.Fields;
import dev.shortlist.run.rank.Portion;
import dev.shortlist.storage.Folder;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * When a server scores, releases and exports a campaign by itself.
 *
 * <p>Times are wall-clock times in the schedule's zone. A time that daylight saving skips is due as soon as the clocks are past
 * it, and a time that occurs twice is due once.
 *
 * @param out the path that the list goes to, with placeholders; with neither this nor {@code outTable}, the list is not exported
 * @param outTable the table that the list goes to, as {@code SOURCE:TABLE}
 * @param scoresTable the table that takes all the scores of the release's run
 * @param webhook where each outcome is posted
 * @param notifyFormat null to infer the format from the webhook's host
 * @param maxRejects null to use a run's default reject limit
 */
public record Schedule(
        @JsonProperty("cron") String cron,
        @JsonProperty("zone") String zone,
        @JsonProperty("out") @Nullable String out,
        @JsonProperty("out_table") @Nullable String outTable,
        @JsonProperty("scores_table") @Nullable String scoresTable,

        @JsonProperty("replace_table") @JsonInclude(JsonInclude.Include.NON_DEFAULT)
        boolean replaceTable,

        @JsonProperty("notify") @Nullable String webhook,
        @JsonProperty("notify_format") @Nullable WebhookFormat notifyFormat,
        @JsonProperty("max_rejects") @Nullable Portion maxRejects) {
    private static final CronParser PARSER = new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX));
    private static final int MAX_CRON_LENGTH = 200;
    private static final List<String> WEEKDAYS = List.of("SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT");
    private static final String WEEKDAY = "([0-7]|" + String.join("|", WEEKDAYS) + ")";

    /** Matches a range of weekdays in the last cron field, with an optional step, such as MON-FRI or 1-5/2. */
    private static final Pattern WEEKDAY_RANGE =
            Pattern.compile("(?i)(?<=[\\s,])" + WEEKDAY + "-" + WEEKDAY + "(?:/([1-7]))?(?=(,\\S*)?$)");

    /** A schedule with no destination and no webhook. */
    public static Schedule at(String cron, String zone, @Nullable Portion maxRejects) {
        return new Schedule(cron, zone, null, null, null, false, null, null, maxRejects);
    }

    /** @param usualZone the workspace's time zone, used if the schedule names no zone */
    static Schedule read(Fields fields, Path base, String usualZone) {
        fields.checked("cron", Schedule::requireTimes);
        Schedule schedule = new Schedule(
                fields.required("cron").strip(),
                requireNonNullElseGet(
                        fields.parsed("zone", Schedule::parseZone),
                        () -> findZone(usualZone).orElse("UTC")),
                fields.parsed("out", text -> parseOut(text, base)),
                fields.text("out_table"),
                fields.text("scores_table"),
                fields.isSet("replace_table"),
                fields.checked("notify", Schedule::requireWebhook),
                fields.parsed("notify_format", WebhookFormat::parse),
                fields.parsed("max_rejects", Portion::parse));
        if (schedule.out != null && schedule.outTable != null) {
            fields.problem("out_table", "a schedule writes its list to one place. Leave out either out or out_table.");
        }

        return schedule;
    }

    private static void requireTimes(String cron) {
        String refusal = Names.quote(cron)
                + " names no time. Give the minute, hour, day, month and weekday, like \"0 6 * * MON\". Only a range of weekdays may run backwards.";
        try {
            if (cron.strip().matches("\\S+\\s+\\S+\\s+(?!\\*\\s)\\S+\\s+\\S+\\s+(?!\\*$)\\S+")) {
                throw ShortlistException.invalid(
                        "with both a day and a weekday, cron fires on either one, not only on days that match both."
                                + " Write * for one of them.");
            }
            if (cron.length() > MAX_CRON_LENGTH
                    || times(cron)
                            .nextExecution(Instant.EPOCH.atZone(ZoneOffset.UTC))
                            .isEmpty()) {
                throw ShortlistException.invalid(refusal);
            }
        } catch (IllegalArgumentException e) {
            throw ShortlistException.invalid(refusal, e);
        }
    }

    static String parseZone(String name) {
        Set<String> zones = ZoneId.getAvailableZoneIds();
        return findZone(name)
                .orElseThrow(() -> ShortlistException.invalid(Names.quote(name) + " is not a time zone. "
                        + Names.nearest(name, Sets.filter(zones, zone -> zone.contains("/")))
                                .map(zone -> "Did you mean " + zone + "?")
                                .orElse("Write it like Europe/Berlin.")));
    }

    private static Optional<String> findZone(String name) {
        return Names.matches(name.strip(), ZoneId.getAvailableZoneIds()).stream()
                .findFirst();
    }

    private static String parseOut(String text, Path base) {
        String example = filled(text, "campaign", LocalDate.EPOCH, 1);
        if (text.isBlank() || CharMatcher.anyOf("{}").matchesAnyOf(example)) {
            throw ShortlistException.invalid(
                    "give a path, in which only {campaign}, {date} and {release} are filled in.");
        }
        FileDestination.requireKnownKind(example);
        String absolute = Folder.absolute(text, base);
        return text.endsWith("/") && !absolute.endsWith("/") ? absolute + "/" : absolute;
    }

    private static void requireWebhook(String url) {
        // The URL is not quoted, since it may hold a secret.
        String refusal = "give a URL that starts with http:// or https://, with no space or user name in it.";
        try {
            URI uri = new URI(url);
            if (!url.matches("https?://.*") || uri.getHost() == null || uri.getUserInfo() != null) {
                throw ShortlistException.invalid(refusal);
            }
        } catch (URISyntaxException e) {
            throw ShortlistException.invalid(refusal, e);
        }
    }

    private static ExecutionTime times(String cron) {
        return ExecutionTime.forCron(
                PARSER.parse(WEEKDAY_RANGE.matcher(cron.strip()).replaceAll(Schedule::listOfWeekdays)));
    }

    /** Expands a range of weekdays into a list. The cron parser counts Sunday only as 7 and so refuses SUN-THU, but accepts any list of days. */
    private static String listOfWeekdays(MatchResult range) {
        int first = weekday(range.group(1));
        int last = weekday(range.group(2));
        int step = range.group(3) == null ? 1 : Integer.parseInt(range.group(3));
        return IntStream.iterate(first, day -> day <= (last < first ? last + 7 : last), day -> day + step)
                .mapToObj(day -> WEEKDAYS.get(day % 7))
                .distinct()
                .collect(joining(","));
    }

    private static int weekday(String name) {
        return requireNonNullElse(Ints.tryParse(name), WEEKDAYS.indexOf(name.toUpperCase(Locale.ROOT)));
    }

    /** Converts an instant to local time in the schedule's zone. */
    public LocalDateTime localTime(Instant moment) {
        return LocalDateTime.ofInstant(moment, ZoneId.of(zone));
    }

    /** Returns the latest scheduled time at or before the local time {@code now}. */
    public Optional<LocalDateTime> lastDue(LocalDateTime now) {
        return times(cron)
                .lastExecution(
                        now.truncatedTo(ChronoUnit.MINUTES).plusSeconds(1).atZone(ZoneOffset.UTC))
                .map(time -> time.toLocalDateTime().truncatedTo(ChronoUnit.MINUTES));
    }

    public Optional<LocalDateTime> nextDue(Instant now) {
        return times(cron)
                .nextExecution(localTime(now).truncatedTo(ChronoUnit.SECONDS).atZone(ZoneOffset.UTC))
                .map(ZonedDateTime::toLocalDateTime);
    }

    /** Returns the export path for one release with its placeholders filled in, or empty if the schedule writes no file. */
    public Optional<String> outFor(String campaign, LocalDate date, long release) {
        return Optional.ofNullable(out).map(pattern -> filled(pattern, campaign, date, release));
    }

    /** Whether the schedule exports its list, to a file or a table. */
    public boolean exportsList() {
        return out != null || outTable != null;
    }

    /** Whether the list goes to a database table, a Parquet folder or a Delta table, which cannot be split into files. */
    boolean writesOneTable() {
        return outTable != null || (out != null && FileDestination.isTable(out));
    }

    /** Whether each date's list goes to the same place, and so replaces the list before it. */
    public boolean replacesItsLastList() {
        return outTable != null || (out != null && !out.contains("{date}") && !out.contains("{release}"));
    }

    /** Returns the tables that the schedule writes, as {@code SOURCE:TABLE}. */
    public Stream<String> tables() {
        return Stream.of(outTable, scoresTable).filter(Objects::nonNull);
    }

    private static String filled(String pattern, String campaign, LocalDate date, long release) {
        String place = pattern.replace("{campaign}", campaign)
                .replace("{date}", date.toString())
                .replace("{release}", Long.toString(release));
        // The slash marks a folder, so that a dot in a campaign's name is not read as a file extension.
        return pattern.endsWith("}") ? place + "/" : place;
    }

    /** Returns a copy without the destinations and the webhook URL, which may hold a secret. */
    public Schedule withoutPlaces() {
        return at(cron, zone, maxRejects);
    }

    public Schedule withWebhook(String url) {
        return new Schedule(cron, zone, out, outTable, scoresTable, replaceTable, url, notifyFormat, maxRejects);
    }

    public WebhookFormat webhookFormat() {
        return notifyFormat != null ? notifyFormat : WebhookFormat.of(String.valueOf(webhook));
    }
}
