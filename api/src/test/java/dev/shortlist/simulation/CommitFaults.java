package dev.shortlist.simulation;

import dev.shortlist.catalog.Catalog;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.transaction.DelegatingTransactionHandler;
import org.jdbi.v3.core.transaction.LocalTransactionHandler;

/**
 * Injects one fault at the nth commit of one thread. A crash parks the thread, so that no {@code finally} block tidies
 * up, as after {@code kill -9}.
 */
final class CommitFaults extends DelegatingTransactionHandler {
    private final Step.Faulty plan;
    private final Runnable blockOutbox;
    private final CompletableFuture<Optional<Answer>> ended = new CompletableFuture<>();
    private final Thread thread;
    private int commits;

    CommitFaults(Catalog catalog, Step.Faulty plan, Runnable blockOutbox, Supplier<Answer> step) {
        super(new LocalTransactionHandler());
        this.plan = plan;
        this.blockOutbox = blockOutbox;
        thread = new Thread(() -> {
            try {
                ended.complete(Optional.of(step.get()));
            } catch (RuntimeException | Error e) {
                if (wasInjected()) {
                    ended.complete(Optional.empty());
                } else {
                    ended.completeExceptionally(e);
                }
            }
        });
        thread.setDaemon(true);
        catalog.read(Handle::getJdbi).setTransactionHandler(this);
    }

    /** Runs the step, and returns its answer, or nothing if it crashed or failed. */
    Optional<Answer> run() {
        thread.start();
        return ended.join();
    }

    /** Returns false if the step had fewer commits than the plan names. */
    boolean wasInjected() {
        return commits >= plan.commit();
    }

    /** Ends a crashed thread, once its workspace is closed and deleted. */
    void release() {
        thread.interrupt();
    }

    @Override
    public void commit(Handle handle) {
        if (Thread.currentThread() != thread || ++commits != plan.commit()) {
            super.commit(handle);
            return;
        }
        switch (plan.fault()) {
            case COMMIT_FAILS -> throw new IllegalStateException("The disk is full");
            case CRASH_BEFORE_COMMIT -> {
                super.rollback(handle);
                crash();
            }
            case CRASH_AFTER_COMMIT -> {
                super.commit(handle);
                crash();
            }
            case OUTBOX_BLOCKED -> {
                super.commit(handle);
                blockOutbox.run();
            }
        }
    }

    private void crash() {
        ended.complete(Optional.empty());
        try {
            new CountDownLatch(1).await();
        } catch (InterruptedException e) {
            throw new IllegalStateException("The process was killed", e);
        }
    }
}
