package dev.shortlist.campaign.ledger;

import static dev.shortlist.campaign.ledger.Entries.DAY;
import static dev.shortlist.campaign.ledger.Entries.beingWritten;
import static dev.shortlist.campaign.ledger.Entries.export;
import static dev.shortlist.campaign.ledger.Entries.release;
import static dev.shortlist.campaign.ledger.Entries.releaseOn;
import static dev.shortlist.campaign.ledger.ReleaseState.CANCELLED;
import static dev.shortlist.campaign.ledger.ReleaseState.EXPORTED;
import static dev.shortlist.campaign.ledger.ReleaseState.PENDING;
import static dev.shortlist.campaign.ledger.ReleaseState.READY;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Range;
import dev.shortlist.campaign.definition.Channel;
import dev.shortlist.campaign.definition.ContactCap;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CapCheckTest {
    private static final List<ContactCap> WEEKLY = List.of(new ContactCap(1, 7, null));
    private static final long TODAY = DAY.toEpochDay();

    private static List<Long> counted(CapCheck test) {
        return test.others().stream().map(CapCheck.Contact::release).toList();
    }

    @Test
    void itAgreesWithTryingEveryWindow() {
        Random random = new Random(26);
        for (int round = 0; round < 20_000; round++) {
            ContactCap cap = new ContactCap(1 + random.nextInt(3), 1 + random.nextInt(6), null);
            Supplier<CapCheck.Contact> any =
                    () -> new CapCheck.Contact(0, 0, random.nextInt(16), random.nextInt(16), null);
            CapCheck.Contact own = any.get();
            List<CapCheck.Contact> contacts =
                    Stream.generate(any).limit(random.nextInt(5)).toList();
            boolean expected = LongStream.range(-6, 16)
                    .mapToObj(first -> Range.closedOpen(first, first + cap.days()))
                    .anyMatch(window -> {
                        Predicate<CapCheck.Contact> inside =
                                each -> window.contains(each.sendDay()) || window.contains(each.leftDay());
                        return inside.test(own)
                                && contacts.stream().filter(inside).count() >= cap.contacts();
                    });
            assertThat(new CapCheck(List.of(cap), own, List.of()).isReachedBy(contacts))
                    .as("%s %s %s", cap, own, contacts)
                    .isEqualTo(expected);
        }
    }

    @Test
    void aNewReleaseCountsWhatStandsNearItsDateOrLeftNearIt() {
        CapCheck test = CapCheck.ofRelease(
                WEEKLY,
                "week",
                DAY,
                List.of(
                        release(1, EXPORTED),
                        releaseOn(6, 2, PENDING),
                        releaseOn(7, 3, READY),
                        releaseOn(-6, 4, READY),
                        releaseOn(-7, 5, READY),
                        releaseOn(1, 6, CANCELLED),
                        releaseOn(-120, 7, EXPORTED, export(1, -1), export(2, 30))));

        assertThat(counted(test)).containsExactly(2L, 4L, 7L);
        assertThat(test.isReachedBy(List.of(CapCheck.Contact.on(TODAY - 6)))).isTrue();
        assertThat(counted(CapCheck.ofRelease(WEEKLY, "other", DAY, List.of(release(1, READY)))))
                .containsExactly(1L);
    }

    @Test
    void aReleaseAndItsPendingRevisionAreOneContact() {
        CapCheck test = CapCheck.ofRelease(
                List.of(new ContactCap(2, 7, null)),
                "other",
                DAY,
                List.of(releaseOn(1, 1, READY), release(2, READY), release(3, PENDING)));

        assertThat(test.isReachedBy(test.others().subList(1, 3))).isFalse();
        assertThat(test.isReachedBy(test.others().subList(0, 2))).isTrue();
        assertThat(test.isReachedBy(List.of(test.others().get(0), test.others().get(2))))
                .isTrue();
    }

    @Test
    void aChannelsCapCountsItsOwnContactsAndThoseOfNoChannelAndAPendingRevisionThatMovesToIt() {
        CapCheck test = CapCheck.ofRelease(
                List.of(new ContactCap(1, 7, Channel.POST)),
                "other",
                DAY,
                List.of(release(1, READY), release(2, PENDING)));
        CapCheck.Contact old = test.others().get(0);
        CapCheck.Contact revision = test.others().get(1);

        assertThat(test.isReachedBy(List.of(old.by(Channel.EMAIL)))).isFalse();
        assertThat(test.isReachedBy(List.of(old.by(Channel.POST)))).isTrue();
        assertThat(test.isReachedBy(List.of(old.by(null)))).isTrue();
        assertThat(test.isReachedBy(List.of(old.by(Channel.EMAIL), revision.by(Channel.POST))))
                .isTrue();
    }

    @Test
    void aLateExportIsTestedForItsOwnDayUnlessTheListHasLeftBefore() {
        List<LedgerEntry> history = List.of(
                releaseOn(36, 2, READY), releaseOn(24, 3, READY), releaseOn(15, 4, READY), releaseOn(37, 5, READY));
        Function<LedgerEntry, Optional<CapCheck>> late =
                release -> CapCheck.ofExport(release, WEEKLY, List.of(), DAY.plusDays(30), history);

        assertThat(late.apply(release(1, READY)).map(CapCheckTest::counted)).contains(List.of(2L, 3L));
        assertThat(late.apply(release(1, READY, beingWritten(1)))).isPresent();
        assertThat(late.apply(release(1, EXPORTED, export(1, 0)))).isEmpty();
        assertThat(CapCheck.ofExport(release(1, READY), List.of(), List.of(), DAY.plusDays(30), history))
                .isEmpty();
    }

    @Test
    void anExportOnTimeIsTestedOnlyIfTheCapsHaveChangedOrAnotherListHasLeft() {
        LedgerEntry own = release(1, READY);
        List<LedgerEntry> quiet = List.of(releaseOn(1, 2, READY), releaseOn(-1, 3, EXPORTED, export(-1, -1)));

        assertThat(CapCheck.ofExport(own, WEEKLY, WEEKLY, DAY, quiet)).isEmpty();
        assertThat(CapCheck.ofExport(own, List.of(), WEEKLY, DAY, quiet).map(CapCheckTest::counted))
                .contains(List.of(3L));
        assertThat(CapCheck.ofExport(own, WEEKLY, WEEKLY, DAY, List.of(releaseOn(1, 2, EXPORTED, export(0, 0)))))
                .isPresent();
    }

    @Test
    void nextWeeksListThatLeftFirstTakesNobodyOutOfThisWeeks() {
        List<LedgerEntry> history = List.of(releaseOn(7, 2, EXPORTED, export(1, 0)));
        CapCheck export = CapCheck.ofExport(release(1, READY), WEEKLY, WEEKLY, DAY, history)
                .orElseThrow();
        CapCheck newRelease = CapCheck.ofRelease(WEEKLY, "other", DAY, history);

        assertThat(export.isReachedBy(export.others())).isFalse();
        assertThat(newRelease.isReachedBy(newRelease.others())).isTrue();
    }

    @Test
    void aTestCoversALaterOneThatCountsNothingNew() {
        CapCheck none = CapCheck.ofRelease(WEEKLY, "other", DAY, List.of());
        CapCheck one = CapCheck.ofRelease(WEEKLY, "other", DAY, List.of(release(1, READY)));

        assertThat(one.covers(none)).isTrue();
        assertThat(none.covers(one)).isFalse();
        assertThat(none.covers(CapCheck.ofRelease(List.of(), "other", DAY, List.of())))
                .isFalse();
        assertThat(none.covers(CapCheck.ofRelease(WEEKLY, "other", DAY.plusDays(1), List.of())))
                .isFalse();
    }
}
