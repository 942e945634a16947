package dev.shortlist.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.shortlist.campaign.ledger.Command;
import dev.shortlist.campaign.ledger.Confirmation;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Random histories against the pure ledger. {@code -Dshortlist.histories} sets how many, and {@code -Dshortlist.seed} the first seed. */
class PureSimulationTest {
    private static final int STEPS = 30;

    @Test
    void noHistoryPutsTheWrongPersonOnAList() {
        long first = Long.getLong("shortlist.seed", 0);
        long histories = Long.getLong("shortlist.histories", 20_000);
        Simulation simulation = new Simulation(() -> new PureSubject(UnaryOperator.identity()));

        long files = LongStream.range(first, first + histories)
                .parallel()
                .map(seed -> simulation.check(seed, STEPS))
                .sum();

        System.out.printf("%,d pure histories let %,d files leave.%n", histories, files);
        assertThat(files).isGreaterThan(histories);
    }

    @Test
    void aLedgerThatNeedsNoConfirmationIsFoundOutWithASeedAndAShortHistory() {
        Simulation simulation = new Simulation(() -> new PureSubject(command -> command instanceof Command.Cancel cancel
                ? new Command.Cancel(cancel.release(), Confirmation.GIVEN)
                : command));

        assertThatThrownBy(() -> LongStream.range(0, 1000).forEach(seed -> simulation.check(seed, STEPS)))
                .hasMessageMatching(
                        "(?s)seed \\d+ breaks the rule a cancellation is not valid.*history:(\n[^\n]+){3,6}");
    }

    @Test
    void aLedgerThatRefusesEveryExportIsFoundOut() {
        Simulation simulation = new Simulation(() -> new PureSubject(command ->
                command instanceof Command.StartExport export ? new Command.Remove(export.release()) : command));

        assertThatThrownBy(() -> LongStream.range(0, 1000).forEach(seed -> simulation.check(seed, STEPS)))
                .hasMessageContaining("an export is valid, and was refused");
    }
}
