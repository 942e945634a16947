package dev.shortlist.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.shortlist.model.Trials;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.ToIntFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Random histories against the real services. {@code -Dshortlist.real.histories} sets how many run on each catalog, and
 * {@code -Dshortlist.seed} the first seed.
 */
class RealSimulationTest {
    private static final int STEPS = 14;

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "postgres"})
    void noHistoryPutsTheWrongPersonOnAList(String catalog) {
        int histories = Integer.getInteger("shortlist.real.histories", Trials.of(2, 60));
        long first = Long.getLong("shortlist.seed", 0) + (catalog.equals("sqlite") ? 0 : histories);
        Simulation simulation = new Simulation(new RealWorkspaces(directory, catalog));

        long files = inParallel(
                LongStream.range(first, first + histories).boxed().toList(), seed -> simulation.check(seed, STEPS));

        System.out.printf("%,d histories on %s let %,d files leave.%n", histories, catalog, files);
        assertThat(files).isPositive();
    }

    /** Each step meets each kind of fault at its first commit, then at its second, and so on until it has no more. */
    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "postgres"})
    void aFaultAtAnyCommitLosesNothing(String catalog) {
        RealWorkspaces workspaces = new RealWorkspaces(directory, catalog);
        World.Person ann = World.Person.ANALYST;
        Step approval = new Step.ChangeSettings(new World.Rules(List.of(new World.Cap(1, 7)), false, true, false));
        Step release = new Step.Release(ann, World.Mailing.FLASH, 0);
        Step export = new Step.Export(ann, 0, false);
        Step optOut = new Step.OptOut(16, World.Spelling.WITHOUT_ZEROS);
        Step revise = new Step.Revise(ann, 0, true);
        Step cancel = new Step.Cancel(ann, 0, true);
        // The last step of each is the one that meets the fault.
        List<List<Step>> scripts = List.of(
                List.of(release, cancel),
                List.of(release),
                List.of(new Step.Release(ann, World.Mailing.REMINDER, 0)),
                List.of(release, optOut, export),
                List.of(release, export, revise),
                List.of(release, approval, revise, new Step.Approve(World.Person.ADMIN, 0, false)),
                List.of(approval, release, new Step.Reject(ann, 0)),
                List.of(release, cancel, new Step.Remove(ann, 0)),
                List.of(release, export, new Step.Bounce(ann, 0, 16)),
                List.of(release, optOut),
                List.of(release, optOut, new Step.Erase(16, World.Spelling.WITHOUT_ZEROS)),
                List.of(release, export, new Step.Erase(16, World.Spelling.EXACT)),
                List.of(release, new Step.PassDays(2), new Step.Prune(1)));

        long faults = inParallel(scripts.subList(0, Trials.of(1, scripts.size())), script -> {
            Step last = Iterables.getLast(script);
            int met = 0;
            for (Step.Fault fault : Step.Fault.values()) {
                AtomicReference<RealSubject> subject = new AtomicReference<>();
                Simulation simulation = new Simulation(() -> subject.updateAndGet(unused -> workspaces.get()));
                for (int commit = 1; fault != Step.Fault.OUTBOX_BLOCKED || last.equals(export); commit++, met++) {
                    List<Step> history = new ArrayList<>(script.subList(0, script.size() - 1));
                    history.addAll(List.of(new Step.Faulty(last, fault, commit), export));
                    simulation.check(fault + " at commit " + commit, history);
                    if (!subject.get().metLastFault()) {
                        break;
                    }
                }
            }
            assertThat(met).as("The faults that %s met", last).isGreaterThanOrEqualTo(3);
            return met;
        });

        System.out.printf("%,d faults were injected on %s.%n", faults, catalog);
    }

    /** A history waits on Spark's driver most of the time, so two at once take little longer than one. */
    private static <T> long inParallel(List<T> all, ToIntFunction<T> check) {
        ExecutorService pool = Executors.newFixedThreadPool(2);
        try {
            return all.stream()
                    .map(each -> CompletableFuture.supplyAsync(() -> check.applyAsInt(each), pool))
                    .toList()
                    .stream()
                    .mapToLong(CompletableFuture::join)
                    .sum();
        } finally {
            pool.shutdownNow();
        }
    }
}
