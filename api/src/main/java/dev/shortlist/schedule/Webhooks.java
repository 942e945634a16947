package dev.shortlist.schedule;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.shortlist.campaign.definition.Schedule;
import dev.shortlist.catalog.Catalog;
import dev.shortlist.json.Json;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/**
 * Posts notifications to campaigns' webhooks, at least once and in order within each campaign. Notifications are queued
 * in the catalog, so any server can send them, even after a restart.
 */
public final class Webhooks {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    /** After a server claims a notification, no other server sends that notification for this long. */
    private static final Duration CLAIM = Duration.ofMinutes(1);

    private record Waiting(long id, String campaign, String document, int attempts, Instant createdAt, long dueAt) {}

    private final Catalog catalog;
    private final Function<String, Optional<Schedule>> schedules;
    private final Supplier<HttpClient> http = Suppliers.memoize(() -> HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(TIMEOUT)
            .build());
    private final AtomicLong abandoned = new AtomicLong();

    /** @param schedules looks up a campaign's current schedule by the campaign's name */
    public Webhooks(Catalog catalog, Function<String, Optional<Schedule>> schedules) {
        this.catalog = catalog;
        this.schedules = schedules;
    }

    /** Queues a notification if the campaign has a webhook. Inside a transaction, the notification commits or rolls back with it. */
    public void add(Notification notification) {
        if (schedules.apply(notification.campaign()).map(Schedule::webhook).isPresent()) {
            long now = catalog.now().toEpochMilli();
            catalog.execute(
                    "insert into notifications (campaign, document, created_at, due_at) values (?, ?, ?, 0)",
                    notification.campaign(),
                    Json.write(notification),
                    now);
        }
    }

    /** Posts the oldest queued notification of each campaign, if that notification is due. */
    public void sendDue() {
        long now = catalog.now().toEpochMilli();
        // A creation time in the future means that the clock was set back, so treat that notification as due.
        catalog.list(
                        Waiting.class,
                        "select * from notifications where id in (select min(id) from notifications group by campaign) and (due_at <= ? or created_at > ?) order by id",
                        now,
                        now + CLAIM.toMillis())
                .forEach(this::send);
    }

    public long countWaiting() {
        return catalog.one(Long.class, "select count(*) from notifications");
    }

    /** Returns the number of notifications that this process has given up on. */
    public long countAbandoned() {
        return abandoned.get();
    }

    private void send(Waiting waiting) {
        if (catalog.execute(
                        "update notifications set attempts = attempts + 1, due_at = ?, created_at = ? where id = ? and attempts = ? and due_at = ?",
                        catalog.now().plus(CLAIM).toEpochMilli(),
                        Comparators.min(waiting.createdAt, catalog.now()).toEpochMilli(),
                        waiting.id,
                        waiting.attempts,
                        waiting.dueAt)
                == 0) {
            return;
        }
        Optional<WebhookRetry.Fault> fault = schedules
                .apply(waiting.campaign)
                .flatMap(schedule -> Optional.ofNullable(schedule.webhook())
                        .flatMap(url -> post(
                                url,
                                WebhookBodies.of(
                                        Json.read(waiting.document, Notification.class), schedule.webhookFormat()))));
        fault.ifPresent(found -> LoggerFactory.getLogger(Webhooks.class)
                .warn("The webhook of campaign {} took no notification: {}", waiting.campaign, found.why()));
        Optional<Instant> next = fault.flatMap(
                found -> WebhookRetry.nextAttempt(found, waiting.attempts, waiting.createdAt, catalog.now()));
        if (next.isPresent()) {
            catalog.execute(
                    "update notifications set due_at = ? where id = ?",
                    next.get().toEpochMilli(),
                    waiting.id);
        } else {
            abandoned.addAndGet(fault.isPresent() ? 1 : 0);
            catalog.execute("delete from notifications where id = ?", waiting.id);
        }
    }

    /** Posts the body, and returns the fault, or empty on a 2xx status. The fault omits the URL, which may contain a secret. */
    private Optional<WebhookRetry.Fault> post(String url, String document) {
        CompletableFuture<HttpResponse<Void>> answer = http.get()
                .sendAsync(
                        HttpRequest.newBuilder(URI.create(url))
                                .header("Content-Type", "application/json")
                                .POST(HttpRequest.BodyPublishers.ofString(document))
                                .build(),
                        HttpResponse.BodyHandlers.discarding());
        try {
            HttpResponse<Void> response = requireNonNull(Uninterruptibles.getUninterruptibly(answer, TIMEOUT));
            int status = response.statusCode();
            return status / 100 == 2
                    ? Optional.empty()
                    : Optional.of(new WebhookRetry.Fault(
                            "it answered " + status,
                            status,
                            response.headers().firstValue("Retry-After").orElse(null)));
        } catch (ExecutionException | TimeoutException e) {
            answer.cancel(true);
            return Optional.of(
                    new WebhookRetry.Fault(Throwables.getRootCause(e).getClass().getSimpleName(), null, null));
        }
    }
}
