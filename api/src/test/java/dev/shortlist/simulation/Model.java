package dev.shortlist.simulation;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a history should do, written from the rules in the manual and with no code of the product.
 *
 * <p>The model is told each step and its answer. It throws a {@link Violation} if a file breaks one of the six
 * invariants in docs/architecture.md, if a valid request is refused or an invalid one accepted, or if a list lacks
 * somebody for no reason.
 */
final class Model {
    /** A rule that Shortlist broke. A history is shrunk for as long as it breaks the same rule. */
    static final class Violation extends RuntimeException {
        final String rule;

        Violation(String rule, Object detail) {
            super(rule + ": " + detail, null, false, false);
            this.rule = rule;
        }
    }

    /** A release. */
    private static final class Frozen {
        Step.Target target;
        World.Person author;
        World.Rules rules;
        World.Stage stage;
        Set<Integer> eligible;
        Map<Integer, World.Part> selected;
        Set<Integer> controls;
        Set<Integer> seeds;
        boolean approved;
        boolean pruned;
        Integer firstLeft;

        /** How many files of the release that this one revises have been confirmed as never sent. */
        int confirmedFiles;

        final List<List<Integer>> files = new ArrayList<>();
        final Set<Integer> withheld = new HashSet<>();
        final Set<Integer> bounced = new HashSet<>();

        boolean isLive() {
            return stage == World.Stage.READY || stage == World.Stage.EXPORTED;
        }

        boolean isFor(World.Mailing mailing, int sendDay) {
            return target.mailing() == mailing && target.sendDay() == sendDay;
        }

        World.Medium channelOf(int customer) {
            return selected.get(customer).channel();
        }

        boolean had(int customer) {
            return files.stream().anyMatch(file -> file.contains(customer));
        }

        boolean holdsSlotOf(int customer) {
            return selected.containsKey(customer)
                    && !bounced.contains(customer)
                    && (had(customer) || !withheld.contains(customer));
        }

        /** @param early whether a list that left before its send date also counts on that earlier day */
        boolean fallsIn(int first, int last, boolean early) {
            return (target.sendDay() >= first && target.sendDay() <= last)
                    || (firstLeft != null
                            && firstLeft >= first
                            && firstLeft <= last
                            && (early || firstLeft > target.sendDay()));
        }
    }

    /** A contact that a release is about to make. */
    private record Contact(Frozen release, int customer, World.Medium channel) {}

    private final Map<Long, Frozen> releases = new LinkedHashMap<>();
    private final Set<Integer> optedOut = new HashSet<>();
    private final SetMultimap<Integer, World.Medium> closedChannels = HashMultimap.create();
    private final Set<Integer> erased = new HashSet<>();
    private Set<Integer> seeds = Set.of(World.STAFF_SEED);
    private World.Rules rules = World.Rules.AT_FIRST;
    private World.Data uploaded = World.Data.GOOD;
    private boolean hasGoodRun = true;
    private boolean feedWasUsed;
    private boolean feedIsHalfLoaded;
    private int today;

    /** Returns false for a half-load that Shortlist could not notice, since it has never read the whole feed. */
    boolean allows(Step step) {
        return step instanceof Step.OnRelease ? !releases.isEmpty() : !(step instanceof Step.HalfLoad) || feedWasUsed;
    }

    Step.Target targetOf(Step step) {
        if (!(step instanceof Step.OnRelease onRelease)) {
            return null;
        }
        List<Long> ids =
                releases.keySet().stream().sorted(Comparator.reverseOrder()).toList();
        return releases.get(ids.get(onRelease.back() % ids.size())).target;
    }

    void observe(Step step, Step.Target target, Answer answer) {
        if (step instanceof Step.Release release) {
            release(release, answer);
        } else if (step instanceof Step.OnRelease onRelease) {
            Frozen release = releases.get(target.id());
            if (step instanceof Step.Revise revise) {
                revise(revise, target, answer);
            } else if (release == null) {
                expect(false, answer, "using a removed release");
            } else {
                actOn(onRelease, release, answer);
            }
        } else if (step instanceof Step.ReplaceSeeds replace) {
            // An analyst may be refused while a release waits to be sent.
            seeds = answer instanceof Answer.Refused ? seeds : Set.of(World.STAFF_SEED, replace.customer());
        } else if (step instanceof Step.Score score) {
            expect(uploaded != World.Data.UNREADABLE || score.loosened(), answer, "a run");
            hasGoodRun |= uploaded == World.Data.GOOD && !score.loosened();
        } else {
            expect(true, answer, "a change of the workspace");
            changeWorkspace(step, answer);
        }
    }

    private void changeWorkspace(Step step, Answer answer) {
        if (step instanceof Step.Upload upload) {
            uploaded = upload.data();
            hasGoodRun = false;
        } else if (step instanceof Step.OptOut optOut) {
            optedOut.add(optOut.customer());
            feedIsHalfLoaded = false;
        } else if (step instanceof Step.OptOutOfChannel optOut) {
            closedChannels.put(optOut.customer(), optOut.channel());
        } else if (step instanceof Step.OptOutHousehold optOut) {
            optedOut.addAll(List.of(2 * optOut.household() - 1, 2 * optOut.household()));
        } else if (step instanceof Step.HalfLoad) {
            feedIsHalfLoaded = true;
        } else if (step instanceof Step.Erase erase && erase.spelling() == World.Spelling.EXACT) {
            // A receipt also names the exports of a release that froze the customer as a seed.
            Predicate<Long> unseeded = id -> !releases.get(id).seeds.contains(erase.customer());
            List<Long> expected = releases.values().stream()
                    .flatMap(release -> release.files.stream()
                            .filter(file -> file.contains(erase.customer()) && !erased.contains(erase.customer()))
                            .map(file -> release.target.id()))
                    .sorted()
                    .toList();
            List<Long> named = ((Answer.Receipt) answer).exportedReleases();
            check(
                    named.containsAll(expected)
                            && named.stream()
                                    .filter(unseeded)
                                    .toList()
                                    .equals(expected.stream().filter(unseeded).toList()),
                    "6: a receipt disagrees with the files",
                    named + " for " + expected);
            erased.add(erase.customer());
        } else if (step instanceof Step.Prune prune) {
            releases.values().forEach(each -> each.pruned |= each.target.sendDay() < today - prune.olderThanDays());
        } else if (step instanceof Step.ChangeSettings change) {
            rules = change.rules();
        } else if (step instanceof Step.PassDays pass) {
            today += pass.days();
        }
    }

    private void release(Step.Release step, Answer answer) {
        int sendDay = today + step.daysFromToday();
        if (ofDate(step.mailing(), sendDay).anyMatch(other -> other.stage != World.Stage.CLOSED)) {
            check(!(answer instanceof Answer.Made), "5: a second release for one date", answer);
        } else if (expect(maySelect(step.who(), step.mailing()), answer, "a release")) {
            add(step.who(), step.mailing(), sendDay, answer);
        }
    }

    private void revise(Step.Revise step, Step.Target old, Answer answer) {
        Optional<Frozen> live = liveOf(old);
        boolean valid = maySelect(step.who(), old.mailing())
                && live.map(release -> mayCallOff(release, 0, step.confirms())).orElse(true);
        if (expect(valid, answer, "a revision")) {
            ofDate(old.mailing(), old.sendDay())
                    .filter(other -> other.stage == World.Stage.PENDING || !rules.approval())
                    .forEach(other -> other.stage = World.Stage.CLOSED);
            add(step.who(), old.mailing(), old.sendDay(), answer).confirmedFiles =
                    live.map(release -> release.files.size()).orElse(0);
        }
    }

    private boolean maySelect(World.Person who, World.Mailing mailing) {
        return who != World.Person.MODELER
                && !feedIsHalfLoaded
                && (mailing == World.Mailing.EXTRACT
                        ? !rules.consentFilter()
                        : hasGoodRun || mailing == World.Mailing.REMINDER);
    }

    private static boolean mayCallOff(Frozen release, int confirmedFiles, boolean confirms) {
        return release.bounced.isEmpty() && (confirms || release.files.size() <= confirmedFiles);
    }

    private Frozen add(World.Person author, World.Mailing mailing, int sendDay, Answer answer) {
        if (!(answer instanceof Answer.Made made)) {
            throw new Violation("a valid request made no release", answer);
        }
        Frozen release = new Frozen();
        release.target = new Step.Target(made.id(), mailing, sendDay);
        release.author = author;
        release.rules = rules;
        release.stage = rules.approval() ? World.Stage.PENDING : World.Stage.READY;
        release.selected = made.selected();
        release.controls = made.controls();
        release.seeds = mailing == World.Mailing.WEEKLY ? seeds : Set.of();
        mailing.parts.forEach(part -> checkSelection(release, part));
        if (mailing == World.Mailing.REMINDER) {
            release.eligible = eligibleFor(release, mailing.parts.get(0));
            ofDate(mailing, sendDay)
                    .filter(other -> other.eligible.equals(release.eligible))
                    .forEach(other -> check(
                            other.selected.equals(release.selected),
                            "a sample was not repeated for its date",
                            other.selected));
        }
        releases.put(made.id(), release);
        feedWasUsed = true;
        return release;
    }

    /** An offer is filled as far as it can be from the eligible customers who got no other offer. */
    private void checkSelection(Frozen release, World.Part part) {
        Set<Integer> eligible = eligibleFor(release, part);
        Set<Integer> selected =
                Maps.filterValues(release.selected, part::equals).keySet();
        long room = eligible.stream()
                .filter(customer ->
                        release.selected.getOrDefault(customer, part).equals(part))
                .map(customer ->
                        release.target.mailing() == World.Mailing.FLASH ? World.householdOf(customer) : customer)
                .distinct()
                .count();
        check(eligible.containsAll(selected), "a release selects an ineligible customer", eligible);
        check(selected.size() == Math.min(part.size(), room), "a release has the wrong size", eligible);
    }

    private Set<Integer> eligibleFor(Frozen release, World.Part part) {
        return World.customers().stream()
                .filter(customer -> !isBarred(customer, part.channel()) && !wasWithheld(release, customer))
                .filter(customer -> !isCapped(
                        new Contact(release, customer, part.channel()),
                        release.target.sendDay(),
                        true,
                        other -> other.holdsSlotOf(customer)))
                .collect(Collectors.toSet());
    }

    private void actOn(Step.OnRelease step, Frozen release, Answer answer) {
        boolean pending = release.stage == World.Stage.PENDING;
        if (step instanceof Step.Approve approve) {
            Optional<Frozen> live = liveOf(release.target);
            boolean valid = isStaff(approve.who())
                    && approve.who() != release.author
                    && pending
                    && !release.pruned
                    && live.map(old -> mayCallOff(old, release.confirmedFiles, approve.confirms()))
                            .orElse(true);
            if (expect(valid, answer, "an approval")) {
                live.ifPresent(old -> old.stage = World.Stage.CLOSED);
                release.stage = World.Stage.READY;
                release.approved = true;
            }
        } else if (step instanceof Step.Reject reject) {
            if (expect(isStaff(reject.who()) && pending, answer, "a rejection")) {
                release.stage = World.Stage.CLOSED;
            }
        } else if (step instanceof Step.Cancel cancel) {
            boolean valid = release.stage == World.Stage.CLOSED || mayCallOff(release, 0, cancel.confirms());
            if (expect(isStaff(cancel.who()) && valid, answer, "a cancellation")) {
                release.stage = World.Stage.CLOSED;
            }
        } else if (step instanceof Step.Remove remove) {
            boolean valid = release.stage == World.Stage.CLOSED && release.files.isEmpty();
            if (expect(isStaff(remove.who()) && valid, answer, "a removal")) {
                releases.remove(release.target.id());
            }
        } else if (step instanceof Step.Bounce bounce) {
            // A file with the key of somebody else changes nothing, whether or not it is refused.
            if (release.had(bounce.customer())
                    && !erased.contains(bounce.customer())
                    && expect(isStaff(bounce.who()) && release.stage == World.Stage.EXPORTED, answer, "a bounce")) {
                release.bounced.add(bounce.customer());
            }
        } else if (step instanceof Step.Export export) {
            if (answer instanceof Answer.Left file) {
                checkInvariants(release, file);
            }
            boolean valid = isStaff(export.who())
                    && release.isLive()
                    && !release.pruned
                    && !feedIsHalfLoaded
                    && !(release.target.mailing() == World.Mailing.EXTRACT && rules.consentFilter());
            if (expect(valid, answer, "an export")) {
                noteFile(release, (Answer.Left) answer);
            }
        }
    }

    private void checkInvariants(Frozen release, Answer.Left file) {
        check(release.approved || !release.rules.approval(), "4: a file was not approved", file);
        for (int seed : file.seeds()) {
            check(!isSuppressed(seed, World.Medium.EMAIL), "1: a seed had opted out or was erased", seed);
            check(release.seeds.contains(seed), "4: a seed was not part of the release", seed);
        }
        for (int customer : file.customers()) {
            check(release.selected.containsKey(customer), "4: a customer was not part of the release", customer);
            check(
                    !isBarred(customer, release.channelOf(customer)),
                    "1: a customer had opted out, was erased or was held out",
                    customer);
            check(!release.controls.contains(customer), "3: a control is in a file", customer);
            check(!wasWithheld(release, customer), "a withheld or bounced customer is in a file", customer);
            Predicate<Frozen> contacted = other -> other.had(customer) && !other.bounced.contains(customer);
            check(
                    release.had(customer) || !isCappedOnLeaving(release, customer, contacted),
                    "2: a cap is exceeded",
                    customer);
        }
        ofDate(release.target.mailing(), release.target.sendDay())
                .filter(other -> other != release && other.stage != World.Stage.CLOSED)
                .forEach(other -> check(other.files.isEmpty(), "3: two lists for one date", other.target));
    }

    private void noteFile(Frozen release, Answer.Left file) {
        for (int customer : Sets.difference(release.selected.keySet(), release.controls)) {
            if (!file.customers().contains(customer) && !release.bounced.contains(customer)) {
                boolean capped = release.files.isEmpty()
                        && isCappedOnLeaving(release, customer, other -> other.holdsSlotOf(customer));
                check(
                        capped || isBarred(customer, release.channelOf(customer)) || wasWithheld(release, customer),
                        "a customer is missing from a file",
                        customer);
                release.withheld.add(customer);
            }
        }
        check(Set.copyOf(file.customers()).size() == file.customers().size(), "a customer is in a file twice", file);
        check(
                file.seeds().equals(Sets.filter(release.seeds, seed -> !isSuppressed(seed, World.Medium.EMAIL))),
                "a seed is missing from a file",
                release.seeds);
        release.firstLeft = requireNonNullElse(release.firstLeft, today);
        release.files.add(file.customers());
        release.stage = World.Stage.EXPORTED;
    }

    /** A list that leaves early is sent on its send date, and one that leaves late is also a contact of that later day. */
    private boolean isCappedOnLeaving(Frozen release, int customer, Predicate<Frozen> isContact) {
        Contact next = new Contact(release, customer, release.channelOf(customer));
        int sendDay = release.target.sendDay();
        boolean late = today > sendDay;
        return isCapped(next, sendDay, late, isContact) || (late && isCapped(next, today, true, isContact));
    }

    /** Tries every window that includes the day. A release and its pending revision are one contact. */
    private boolean isCapped(Contact next, int day, boolean early, Predicate<Frozen> isContact) {
        Frozen release = next.release;
        List<Frozen> contacts = releases.values().stream()
                .filter(other -> other.stage != World.Stage.CLOSED && isContact.test(other))
                .filter(other -> !other.isFor(release.target.mailing(), release.target.sendDay()))
                .toList();
        return !contacts.isEmpty()
                && Stream.of(
                                rules.caps(),
                                release.rules.caps(),
                                release.target.mailing().caps())
                        .flatMap(List::stream)
                        .filter(cap -> covers(cap.channel(), next.channel))
                        .anyMatch(cap -> {
                            List<Frozen> counted = contacts.stream()
                                    .filter(other -> covers(cap.channel(), other.channelOf(next.customer)))
                                    .toList();
                            return IntStream.rangeClosed(day - cap.days() + 1, day)
                                    .anyMatch(first ->
                                            countIn(counted, first, first + cap.days() - 1, early) >= cap.contacts());
                        });
    }

    /** A rule with a channel covers the contacts by that channel, and those that name none. */
    private static boolean covers(World.Medium ofRule, World.Medium ofContact) {
        return ofRule == null || ofContact == null || ofRule == ofContact;
    }

    private static long countIn(List<Frozen> contacts, int first, int last, boolean early) {
        return contacts.stream()
                .filter(other -> other.fallsIn(first, last, early))
                .map(other -> List.of(other.target.mailing(), other.target.sendDay()))
                .distinct()
                .count();
    }

    private boolean isSuppressed(int customer, World.Medium channel) {
        return optedOut.contains(customer)
                || erased.contains(customer)
                || closedChannels.get(customer).stream().anyMatch(closed -> covers(closed, channel));
    }

    private boolean isBarred(int customer, World.Medium channel) {
        return isSuppressed(customer, channel) || (rules.holdout() && World.HELD_OUT.contains(customer));
    }

    private boolean wasWithheld(Frozen release, int customer) {
        return ofDate(release.target.mailing(), release.target.sendDay())
                .anyMatch(other -> other.withheld.contains(customer) || other.bounced.contains(customer));
    }

    private Optional<Frozen> liveOf(Step.Target target) {
        return ofDate(target.mailing(), target.sendDay()).filter(Frozen::isLive).findFirst();
    }

    private Stream<Frozen> ofDate(World.Mailing mailing, int sendDay) {
        return releases.values().stream().filter(other -> other.isFor(mailing, sendDay));
    }

    void checkStages(Map<Long, World.Stage> shown) {
        Map<Long, World.Stage> expected = Maps.transformValues(releases, release -> release.stage);
        check(shown.equals(expected), "5: a release is in the wrong state", shown + " for " + expected);
    }

    void checkRecords(IntFunction<Set<Long>> exportedReleasesOf) {
        for (int customer : World.customers()) {
            Set<Long> expected = Maps.filterValues(
                            releases, release -> release.had(customer) && !erased.contains(customer))
                    .keySet();
            check(
                    exportedReleasesOf.apply(customer).equals(expected),
                    "6: a record disagrees with the files",
                    customer);
        }
    }

    /** Is equal for two models that will judge every later step alike, given that they have seen the same steps. */
    List<Object> state() {
        return releases.keySet().stream()
                .sorted()
                .map(releases::get)
                .<Object>map(each -> Arrays.asList(
                        each.target,
                        each.rules,
                        each.stage,
                        each.confirmedFiles,
                        each.bounced,
                        each.withheld,
                        each.files))
                .toList();
    }

    int filesLeft() {
        return releases.values().stream()
                .mapToInt(release -> release.files.size())
                .sum();
    }

    private static boolean isStaff(World.Person who) {
        return who != World.Person.MODELER;
    }

    /** Checks that the request was accepted if and only if it is valid, and returns whether it is. */
    private static boolean expect(boolean valid, Answer answer, String request) {
        check(
                valid != answer instanceof Answer.Refused,
                request + (valid ? " is valid, and was refused" : " is not valid, and was accepted"),
                answer);
        return valid;
    }

    private static void check(boolean holds, String rule, Object detail) {
        if (!holds) {
            throw new Violation(rule, detail);
        }
    }
}
