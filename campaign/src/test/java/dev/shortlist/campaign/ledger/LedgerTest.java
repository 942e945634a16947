package dev.shortlist.campaign.ledger;

import static dev.shortlist.campaign.ledger.Confirmation.GIVEN;
import static dev.shortlist.campaign.ledger.Confirmation.NOT_GIVEN;
import static dev.shortlist.campaign.ledger.Entries.at;
import static dev.shortlist.campaign.ledger.Entries.beingWritten;
import static dev.shortlist.campaign.ledger.Entries.export;
import static dev.shortlist.campaign.ledger.Entries.release;
import static dev.shortlist.campaign.ledger.Entries.releaseOn;
import static dev.shortlist.campaign.ledger.Entries.with;
import static dev.shortlist.campaign.ledger.ReleaseState.CANCELLED;
import static dev.shortlist.campaign.ledger.ReleaseState.EXPORTED;
import static dev.shortlist.campaign.ledger.ReleaseState.PENDING;
import static dev.shortlist.campaign.ledger.ReleaseState.READY;
import static dev.shortlist.campaign.ledger.ReleaseState.REJECTED;
import static dev.shortlist.campaign.ledger.ReleaseState.SUPERSEDED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.shortlist.ShortlistException;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;

class LedgerTest {
    private static final LedgerEntry SENT = release(1, EXPORTED, export(5, 0));

    private static List<Event> decide(Command command, LedgerEntry... history) {
        return new Ledger(List.of(history)).decide(command);
    }

    private static void assertRefused(String message, Command command, LedgerEntry... history) {
        assertThatThrownBy(() -> decide(command, history))
                .isInstanceOf(ShortlistException.class)
                .hasMessageContaining(message);
    }

    private static Command revise(boolean needsApproval, Confirmation unsent) {
        return new Command.Add(needsApproval, true, unsent, at(5));
    }

    private static Command approve(long release, Confirmation unsent) {
        return new Command.Approve(release, "bob", unsent, Duration.ofSeconds(100), at(100).atZone(ZoneOffset.UTC));
    }

    @Test
    void aReleaseStartsAsReadyOrAsPendingAndADateHasOnlyOne() {
        Command.Add plain = new Command.Add(false, false, NOT_GIVEN, at(0));
        assertThat(decide(plain, release(1, CANCELLED, export(1, 0)))).containsExactly(new Event.Added(READY, 0));
        assertThat(decide(new Command.Add(true, false, NOT_GIVEN, at(0)))).containsExactly(new Event.Added(PENDING, 0));
        assertRefused("Release 1 already exists", plain, release(1, PENDING));
    }

    @Test
    void thePendingRevisionStandsBeforeTheReleaseThatItRevises() {
        assertThat(new Ledger(List.of(SENT, release(2, PENDING), release(3, REJECTED))).standing())
                .contains(release(2, PENDING));
        assertThat(new Ledger(List.of(release(1, SUPERSEDED))).standing()).isEmpty();
    }

    @Test
    void aRevisionSupersedesTheOldReleaseOnlyOnceItIsReady() {
        assertThat(decide(revise(false, NOT_GIVEN), release(1, READY), release(2, PENDING)))
                .containsExactly(
                        new Event.Added(READY, 0), new Event.Replaced(1, SUPERSEDED), new Event.Replaced(2, CANCELLED));
        assertThat(decide(revise(true, GIVEN), SENT)).containsExactly(new Event.Added(PENDING, 5));
        assertThat(decide(approve(2, NOT_GIVEN), release(1, READY), release(2, PENDING)))
                .containsExactly(new Event.Moved(2, READY), new Event.Replaced(1, SUPERSEDED));
        assertThat(decide(new Command.Reject(2), SENT, release(2, PENDING)))
                .containsExactly(new Event.Moved(2, REJECTED));
    }

    @Test
    void anExportedReleaseIsRevisedOrCancelledOnlyWithAConfirmation() {
        assertRefused("exported at 2027-01-15T00:00:05Z. Replacing", revise(false, NOT_GIVEN), SENT);
        assertRefused("Cancelling", new Command.Cancel(1, NOT_GIVEN), SENT);
        assertThat(decide(new Command.Cancel(1, GIVEN), SENT)).containsExactly(new Event.Moved(1, CANCELLED));
        assertThat(decide(new Command.Cancel(1, NOT_GIVEN), release(1, SUPERSEDED, export(5, 0))))
                .isEmpty();
    }

    @Test
    void aConfirmationDoesNotCoverAnExportThatCameAfterIt() {
        LedgerEntry revision = with(release(2, PENDING), null, false, 5, false);
        LedgerEntry sentAgain = release(1, EXPORTED, export(5, 0), export(6, 0));
        assertThat(decide(approve(2, NOT_GIVEN), SENT, revision)).contains(new Event.Moved(2, READY));
        assertRefused("--confirm", approve(2, NOT_GIVEN), sentAgain, revision);
        assertThat(decide(approve(2, GIVEN), sentAgain, revision)).contains(new Event.Replaced(1, SUPERSEDED));
        assertRefused("while this revision waited", revise(false, GIVEN), sentAgain);
        assertRefused("while this revision waited", new Command.Add(false, true, GIVEN, at(-1)), release(1, READY));
    }

    @Test
    void noConfirmationOverridesBouncesOrAnExportUnderWay() {
        for (Command command : List.of(revise(false, GIVEN), approve(2, GIVEN), new Command.Cancel(1, GIVEN))) {
            assertRefused("has bounces", command, with(SENT, null, false, 0, true), release(2, PENDING));
            assertRefused("is being exported", command, release(1, READY, beingWritten(5)), release(2, PENDING));
        }
    }

    @Test
    void onlyAFreshPendingReleaseOfSomebodyElseIsApproved() {
        Duration maxAge = Duration.ofSeconds(100);
        assertRefused(
                "someone else must",
                new Command.Approve(1, "ann", GIVEN, maxAge, at(0).atZone(ZoneOffset.UTC)),
                release(1, PENDING));
        assertRefused(
                "max_age",
                new Command.Approve(1, "bob", GIVEN, maxAge, at(101).atZone(ZoneOffset.UTC)),
                release(1, PENDING));
        assertThat(decide(
                        new Command.Approve(1, "bob", GIVEN, maxAge, at(101).atZone(ZoneOffset.UTC)),
                        releaseOn(1, 1, PENDING)))
                .hasSize(1);
        assertThat(decide(approve(1, GIVEN), releaseOn(-9, 1, PENDING))).hasSize(1);
        assertRefused("has been pruned", approve(1, GIVEN), with(release(1, PENDING), null, true, 0, false));
        assertRefused("needs no approval", approve(1, GIVEN), release(1, READY));
        assertRefused("it was rejected", approve(1, GIVEN), release(1, REJECTED));
        assertRefused("it was cancelled as unsent", new Command.Reject(1), release(1, CANCELLED));
    }

    @Test
    void onlyAClearedReleaseIsExportedAndItCountsAsExportedOnceItsFilesAreInPlace() {
        Command start = new Command.StartExport(1);
        assertThat(decide(start, release(1, READY))).isEmpty();
        assertThat(decide(new Command.FinishExport(1), release(1, READY)))
                .containsExactly(new Event.Moved(1, EXPORTED));
        assertThat(decide(new Command.FinishExport(1), release(1, CANCELLED))).isEmpty();
        assertRefused("is pending", start, release(1, PENDING));
        assertRefused("replaced by release 2", start, with(release(1, SUPERSEDED), 2L, false, 0, false));
        assertRefused("pruned down", start, with(SENT, null, true, 0, false));
    }

    @Test
    void onlyAnExportedReleaseHasBounces() {
        assertThat(decide(new Command.LoadBounces(1), SENT)).isEmpty();
        assertRefused("has not been exported", new Command.LoadBounces(1), release(1, READY));
        assertRefused("was cancelled", new Command.LoadBounces(1), release(1, CANCELLED, export(5, 0)));
    }

    @Test
    void aReleaseThatWasEverExportedIsPrunedAndNeverRemoved() {
        assertRefused("has been exported", new Command.Remove(1), release(1, SUPERSEDED, export(5, 0)));
        assertRefused("Cancel it", new Command.Remove(1), release(1, READY));
        assertThat(decide(new Command.Remove(1), release(1, REJECTED))).containsExactly(new Event.Removed(1));
        assertThat(decide(new Command.Prune(1), SENT)).containsExactly(new Event.Pruned(1));
    }

    @Test
    void theStoredWordsStayAsTheyAre() {
        assertThat(List.of(ReleaseState.values()))
                .map(Object::toString)
                .containsExactly("pending", "ready", "exported", "rejected", "cancelled", "superseded");
        assertThat(List.of(Confirmation.of(true).note(), Confirmation.of(false).note()))
                .containsExactly(", confirmed", "");
    }
}
