package dev.shortlist.signin;

import com.google.common.base.Suppliers;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.shortlist.ShortlistException;
import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.catalog.Ref;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * Records refusals in the audit log, at a bounded rate, and slows an address whose sign-ins keep failing. Only the answers to failed
 * sign-ins are delayed, so someone with a valid token is never held up, even at the same address.
 */
public final class Refusals {
    private static final Duration PERIOD = Duration.ofMinutes(1);
    private static final int MAX_RECORDED_PER_CALLER = 10;
    private static final int MAX_RECORDED_STRANGERS = 60;
    private static final int FAILURES_WITHOUT_DELAY = 5;
    private static final Duration DELAY = Duration.ofSeconds(1);
    private static final int MAX_DELAYED_AT_ONCE = 16;
    private static final int MAX_CALLERS = 10_000;

    private final AuditLog audit;
    private final Semaphore delayed = new Semaphore(MAX_DELAYED_AT_ONCE);

    /** The number of refusals in the current period, by caller or address. */
    private final LoadingCache<String, AtomicInteger> counts = CacheBuilder.newBuilder()
            .expireAfterWrite(PERIOD)
            .maximumSize(MAX_CALLERS)
            .build(CacheLoader.from(() -> new AtomicInteger()));

    private final Supplier<AtomicInteger> strangers = Suppliers.memoizeWithExpiration(AtomicInteger::new, PERIOD);

    public Refusals(AuditLog audit) {
        this.audit = audit;
    }

    /** Records that a caller's role did not allow a request. */
    public void ofRequest(Caller caller, Ref subject, String route) {
        if (counts.getUnchecked(caller.name()).incrementAndGet() <= MAX_RECORDED_PER_CALLER) {
            audit.record(caller, AuditLog.REFUSED, subject, route);
        }
    }

    /** Records a failed sign-in, and waits if its address has failed often. Throws BUSY if too many such answers are waiting already. */
    void ofSignIn(String actor, String address, String why) {
        int count = counts.getUnchecked("from " + address).incrementAndGet();
        if (count <= MAX_RECORDED_PER_CALLER && strangers.get().incrementAndGet() <= MAX_RECORDED_STRANGERS) {
            audit.recordStranger(actor, new Ref("address", address), why);
        }
        if (count > FAILURES_WITHOUT_DELAY) {
            if (!delayed.tryAcquire()) {
                throw ShortlistException.busy(
                        "Too many sign-ins from this address have failed. Check the token, and try again in a minute.");
            }
            Uninterruptibles.sleepUninterruptibly(DELAY);
            delayed.release();
        }
    }
}
