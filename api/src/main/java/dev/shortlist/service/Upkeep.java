package dev.shortlist.service;

import dev.shortlist.access.Caller;
import dev.shortlist.access.Frontend;
import dev.shortlist.access.Role;
import dev.shortlist.campaign.definition.Retention;
import dev.shortlist.erasure.Erasures;
import dev.shortlist.privacy.ErasureCleanup;
import dev.shortlist.run.retention.Pruner;
import dev.shortlist.text.Ages;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A server's background maintenance: pruning by the retention settings, and finishing interrupted exports and erasures. This class is not thread-safe. */
public final class Upkeep {
    private static final Caller CALLER = new Caller("the retention", Role.ADMIN, Frontend.COMMAND_LINE);
    private static final Duration BETWEEN_PRUNES = Duration.ofHours(1);

    /** The delay between cleanup attempts for an erasure. The process that began the erasure also gets this long to finish it. */
    private static final Duration BETWEEN_TRIES = Duration.ofMinutes(10);

    private final Services services;
    private final Map<Long, Instant> tried = new HashMap<>();
    private @Nullable Retention prunedBy;
    private Instant prunedAt = Instant.EPOCH;

    public Upkeep(Services services) {
        this.services = services;
    }

    public void turn() {
        services.exports().finishInterrupted();
        Instant now = services.engine().catalog().now();
        Retention retention = services.settings().current().retention();
        if (retention != null && (!retention.equals(prunedBy) || hasPassed(BETWEEN_PRUNES, prunedAt, now))) {
            prunedBy = retention;
            prunedAt = now;
            prune(retention);
        }
        ErasureCleanup cleanup = services.erasures().cleanup();
        for (Erasures.Entry erasure : services.engine().erasures().unfinished()) {
            Instant last = tried.getOrDefault(
                    erasure.id(), erasure.status() == Erasures.Status.REMOVING ? erasure.erasedAt() : Instant.EPOCH);
            if (hasPassed(BETWEEN_TRIES, last, now)
                    && cleanup.runsUnderWay(erasure).isEmpty()) {
                tried.put(erasure.id(), now);
                cleanup.finish(erasure);
            }
        }
    }

    private void prune(Retention retention) {
        Duration releaseAge = retention.releases() == null ? null : Ages.parse(retention.releases());
        services.releases().prune(CALLER, releaseAge, Pruner.Mode.PRUNE);
        if (retention.runs() != null) {
            services.runs().prune(CALLER, Ages.parse(retention.runs()), Pruner.Mode.PRUNE);
        }
    }

    private static boolean hasPassed(Duration time, Instant since, Instant now) {
        return Duration.between(since, now).abs().compareTo(time) >= 0;
    }
}
