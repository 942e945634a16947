package dev.shortlist.campaign.definition;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.shortlist.json.Fields;
import dev.shortlist.json.Json;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScheduleTest {
    private static Schedule read(String document) {
        return Fields.read(
                Json.parseYaml(document.getBytes(UTF_8), "The test"),
                "The test",
                fields -> Schedule.read(fields, Path.of("/srv"), "UTC"));
    }

    @Test
    void theLastAndTheNextTimeAreThoseThatAWalkByTheMinuteFinds() {
        Map<String, Predicate<LocalDateTime>> meanings = Map.of(
                "0 6 * * mon",
                time -> time.getMinute() == 0 && time.getHour() == 6 && time.getDayOfWeek() == DayOfWeek.MONDAY,
                "0 0 * * 0",
                time -> time.getMinute() == 0 && time.getHour() == 0 && time.getDayOfWeek() == DayOfWeek.SUNDAY,
                "30 2 * * 7",
                time -> time.getMinute() == 30 && time.getHour() == 2 && time.getDayOfWeek() == DayOfWeek.SUNDAY,
                "*/20 8-9 * * 1-5",
                time -> time.getMinute() % 20 == 0
                        && time.getHour() / 2 == 4
                        && time.getDayOfWeek().getValue() <= 5,
                "59 23 31 * *",
                time -> time.getMinute() == 59 && time.getHour() == 23 && time.getDayOfMonth() == 31,
                "5 4 1,15 * *",
                time -> time.getMinute() == 5
                        && time.getHour() == 4
                        && (time.getDayOfMonth() == 1 || time.getDayOfMonth() == 15),
                "0 6 * * SUN-THU",
                time -> time.getMinute() == 0
                        && time.getHour() == 6
                        && time.getDayOfWeek().getValue() % 7 <= 4,
                "0 6 * * wed,fri-1",
                time -> time.getMinute() == 0
                        && time.getHour() == 6
                        && Set.of(3, 5, 6, 7, 1).contains(time.getDayOfWeek().getValue()),
                "0 1-5 * * 0-7/2",
                time -> time.getMinute() == 0
                        && time.getHour() >= 1
                        && time.getHour() <= 5
                        && time.getDayOfWeek().getValue() % 7 % 2 == 0,
                "* * * * *",
                time -> true);
        meanings.forEach((cron, fits) -> new Random(16)
                .longs(100, 0, 2 * 365 * 86_400L)
                .forEach(second -> {
                    Schedule schedule = read("{cron: '" + cron + "'}");
                    LocalDateTime now = LocalDateTime.of(2027, 1, 1, 0, 0).plusSeconds(second);
                    LocalDateTime minute = now.truncatedTo(ChronoUnit.MINUTES);
                    LocalDateTime last = Stream.iterate(minute, time -> time.minusMinutes(1))
                            .filter(fits)
                            .findFirst()
                            .orElseThrow();
                    assertThat(schedule.lastDue(now)).as("%s at %s", cron, now).contains(last);
                    assertThat(schedule.lastDue(last))
                            .as("%s at %s", cron, last)
                            .contains(last);
                    assertThat(schedule.nextDue(now.toInstant(ZoneOffset.UTC)))
                            .as("%s at %s", cron, now)
                            .isEqualTo(Stream.iterate(minute.plusMinutes(1), time -> time.plusMinutes(1))
                                    .filter(fits)
                                    .findFirst());
                }));
    }

    @Test
    void everyMistakeIsTold() {
        assertThatThrownBy(
                        () -> read(
                                "{cron: '0 6 31 2 *', zone: Europe/Berln, out: '{week}.csv', notify: 'ftp://example.com/secret'}"))
                .hasMessageContainingAll("names no time", "Did you mean Europe/Berlin", "only {campaign}", "http://")
                .hasMessageNotContaining("secret");
        assertThatThrownBy(() -> read("{cron: '0 0 6 * * MON', out: list.pdf}"))
                .hasMessageContainingAll("names no time", "must end in .csv");
        assertThatThrownBy(() -> read("{cron: '0 6 1-7 * MON'}")).hasMessageContaining("fires on either");
    }

    @Test
    void aRelativePlaceStartsAtTheDefinitions() {
        assertThat(read("{cron: '0 6 * * 1', out: 'outbox/{campaign}-{date}.csv'}")
                        .outFor("week", LocalDate.of(2027, 1, 4), 3))
                .contains("/srv/outbox/week-2027-01-04.csv");
    }

    @ParameterizedTest
    @CsvSource({
        "https://hooks.slack.com/services/T/B/x, slack",
        "https://acme.webhook.office.com/webhookb2/x, teams",
        "https://a.b.environment.api.powerplatform.com:443/powerautomate/x, teams",
        "https://chat.googleapis.com/v1/spaces/x, google_chat",
        "https://example.com/hooks.slack.com/services/x, json"
    })
    void aWebhooksHostTellsItsFormatUnlessOneIsGiven(String url, String format) {
        assertThat(read("{cron: '0 6 * * *', notify: '" + url + "'}").webhookFormat())
                .hasToString(format);
        assertThat(read("{cron: '0 6 * * *', notify: '" + url + "', notify_format: Google Chat}")
                        .webhookFormat())
                .isEqualTo(WebhookFormat.GOOGLE_CHAT);
    }
}
