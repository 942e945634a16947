package dev.shortlist.simulation;

import com.google.common.collect.Collections2;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import dev.shortlist.ShortlistException;
import dev.shortlist.access.AccessControl;
import dev.shortlist.campaign.definition.Channel;
import dev.shortlist.campaign.definition.ContactCap;
import dev.shortlist.campaign.feed.FeedPolicy;
import dev.shortlist.campaign.ledger.CapCheck;
import dev.shortlist.campaign.ledger.Command;
import dev.shortlist.campaign.ledger.Confirmation;
import dev.shortlist.campaign.ledger.Event;
import dev.shortlist.campaign.ledger.Ledger;
import dev.shortlist.campaign.ledger.LedgerEntry;
import dev.shortlist.campaign.ledger.ReleaseState;
import dev.shortlist.drift.RunSummary;
import dev.shortlist.key.Keys;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Shortlist's pure decisions, with lists in memory where the product has Spark and a catalog. What may happen is decided
 * by {@link Ledger}, {@link CapCheck}, {@link FeedPolicy} and {@link AccessControl}; this class only stores the results.
 */
final class PureSubject implements Subject {
    private static final int OTHER_OPT_OUTS = 30;

    /** An export, with the customers in its file. */
    private record File(LedgerEntry.Departure departure, List<Integer> customers) {}

    private static final class Stored {
        Step.Target target;
        World.Person author;
        World.Rules rules;
        Instant createdAt;
        ReleaseState state;
        long confirmedExport;
        boolean pruned;
        Answer.Made selection;
        Set<Integer> seeds;
        final List<File> files = new ArrayList<>();
        final Set<Integer> withheld = new HashSet<>();
        final Set<Integer> bounced = new HashSet<>();

        LedgerEntry entry() {
            return new LedgerEntry(
                    target.id(),
                    target.mailing().name(),
                    dateOf(target.sendDay()),
                    1,
                    state,
                    null,
                    pruned,
                    createdAt,
                    author.name(),
                    confirmedExport,
                    !bounced.isEmpty(),
                    Lists.transform(files, File::departure));
        }

        Channel channelOf(int customer) {
            return asChannel(selection.selected().get(customer).channel());
        }

        boolean isContactOf(int customer) {
            boolean neverExported = withheld.contains(customer)
                    && (files.isEmpty() || !files.get(0).customers.contains(customer));
            return selection.selected().containsKey(customer) && !neverExported && !bounced.contains(customer);
        }
    }

    private final UnaryOperator<Command> sabotage;
    private final Map<Long, Stored> releases = new TreeMap<>();
    private final Set<String> optOuts = new HashSet<>();
    private final Set<Integer> households = new HashSet<>();
    private final SetMultimap<Integer, Channel> closedChannels = HashMultimap.create();
    private final Set<Integer> erased = new HashSet<>();
    private Set<Integer> seeds = Set.of(World.STAFF_SEED);
    private World.Rules rules = World.Rules.AT_FIRST;
    private FeedPolicy.Baseline baseline = FeedPolicy.Baseline.NONE;
    private int feedSize = OTHER_OPT_OUTS;
    private World.Data uploaded = World.Data.GOOD;
    private World.Data scored = World.Data.GOOD;
    private int today;
    private long lastNumber;

    /** @param sabotage changes each command on its way to the ledger, to show that the simulation notices */
    PureSubject(UnaryOperator<Command> sabotage) {
        this.sabotage = sabotage;
    }

    @Override
    public Answer apply(Step step, Step.Target target) {
        lastNumber++;
        try {
            return step instanceof Step.OnRelease onRelease ? actOn(onRelease, target) : change(step);
        } catch (ShortlistException e) {
            return new Answer.Refused(e.code().name());
        }
    }

    /** Nothing in memory can crash. */
    @Override
    public Answer apply(Step.Faulty faulty, Step.Target target) {
        return apply(faulty.step(), target);
    }

    @Override
    public List<Answer> together(Supplier<Answer> first, Supplier<Answer> second) {
        return List.of(first.get(), second.get());
    }

    private Answer change(Step step) {
        if (step instanceof Step.Release release) {
            return add(release.who(), release.mailing(), today + release.daysFromToday(), false, false);
        } else if (step instanceof Step.Score score) {
            refuseIf(uploaded == World.Data.UNREADABLE && !score.loosened());
            scored = score.loosened() && !may(score.who()).release().isGranted() ? scored : uploaded;
        } else if (step instanceof Step.Upload upload) {
            uploaded = upload.data();
            scored = null;
        } else if (step instanceof Step.OptOut optOut) {
            optOuts.add(Keys.loose(optOut.spelling().of(optOut.customer())));
            feedSize = OTHER_OPT_OUTS + optOuts.size();
        } else if (step instanceof Step.OptOutOfChannel optOut) {
            closedChannels.put(optOut.customer(), asChannel(optOut.channel()));
        } else if (step instanceof Step.OptOutHousehold optOut) {
            households.add(optOut.household());
        } else if (step instanceof Step.HalfLoad) {
            feedSize = 10;
        } else if (step instanceof Step.ReplaceSeeds replace) {
            seeds = Set.of(World.STAFF_SEED, replace.customer());
        } else if (step instanceof Step.Erase erase) {
            boolean found = erase.spelling() == World.Spelling.EXACT && erased.add(erase.customer());
            return new Answer.Receipt(found ? exportsOf(erase.customer()).toList() : List.of());
        } else if (step instanceof Step.Prune prune) {
            releases.values().stream()
                    .filter(release -> release.target.sendDay() < today - prune.olderThanDays())
                    .forEach(release -> store(release, new Command.Prune(release.target.id())));
        } else if (step instanceof Step.ChangeSettings change) {
            rules = change.rules();
        } else if (step instanceof Step.PassDays pass) {
            today += pass.days();
        }
        return new Answer.Done();
    }

    private Answer actOn(Step.OnRelease step, Step.Target target) {
        if (step instanceof Step.Revise revise) {
            return add(revise.who(), target.mailing(), target.sendDay(), true, revise.confirms());
        }
        long id = target.id();
        Stored release = releases.get(id);
        refuseIf(release == null);
        if (step instanceof Step.Approve approve) {
            may(approve.who()).decideOnRelease().require();
            store(
                    release,
                    new Command.Approve(
                            id,
                            approve.who().name(),
                            Confirmation.of(approve.confirms()),
                            Duration.ofDays(9999),
                            now().atZone(ZoneOffset.UTC)));
        } else if (step instanceof Step.Reject reject) {
            may(reject.who()).decideOnRelease().require();
            store(release, new Command.Reject(id));
        } else if (step instanceof Step.Cancel cancel) {
            may(cancel.who()).withdrawRelease().require();
            store(release, new Command.Cancel(id, Confirmation.of(cancel.confirms())));
        } else if (step instanceof Step.Remove remove) {
            may(remove.who()).withdrawRelease().require();
            store(release, new Command.Remove(id));
        } else if (step instanceof Step.Bounce bounce) {
            may(bounce.who()).loadBounces().require();
            store(release, new Command.LoadBounces(id));
            refuseIf(erased.contains(bounce.customer())
                    || !release.files.get(0).customers.contains(bounce.customer()));
            release.bounced.add(bounce.customer());
        } else if (step instanceof Step.Export export) {
            may(export.who()).exportLists().require();
            return export(release);
        }
        return new Answer.Done();
    }

    private Answer add(World.Person who, World.Mailing mailing, int sendDay, boolean revise, boolean confirms) {
        may(who).release().require();
        Stored release = new Stored();
        release.target = new Step.Target(lastNumber, mailing, sendDay);
        release.author = who;
        release.rules = rules;
        release.createdAt = now();
        release.seeds = mailing == World.Mailing.WEEKLY ? seeds : Set.of();
        checkFeeds(mailing);
        refuseIf(mailing != World.Mailing.EXTRACT
                && mailing != World.Mailing.REMINDER
                && (scored == null || !FeedPolicy.drift(summaryOf(scored), null).isEmpty()));
        CapCheck caps =
                CapCheck.ofRelease(capsOf(rules, mailing), mailing.name(), dateOf(sendDay), entries(releases.values()));
        Set<Integer> homes = new HashSet<>();
        List<Integer> order = new ArrayList<>(World.customers());
        if (mailing == World.Mailing.REMINDER) {
            Collections.shuffle(order, new Random(sendDay));
        }
        Map<Integer, World.Part> selected = new LinkedHashMap<>();
        for (World.Part part : mailing.parts) {
            Channel channel = asChannel(part.channel());
            order.stream()
                    .filter(customer -> !selected.containsKey(customer)
                            && !isLeftOut(release, customer, channel)
                            && !isCapped(caps, customer, channel))
                    .filter(customer -> mailing != World.Mailing.FLASH || homes.add(World.householdOf(customer)))
                    .limit(part.size())
                    .forEach(customer -> selected.put(customer, part));
        }
        List<Integer> drawn = new ArrayList<>(selected.keySet());
        Collections.rotate(drawn, (int) lastNumber);
        release.selection = new Answer.Made(
                lastNumber, selected, Set.copyOf(drawn.subList(0, Math.min(mailing.controls, drawn.size()))));
        store(release, new Command.Add(rules.approval(), revise, Confirmation.of(confirms), now()));
        baseline = baseline.after(feedSize, true);
        return release.selection;
    }

    private Answer export(Stored release) {
        World.Mailing mailing = release.target.mailing();
        store(release, new Command.StartExport(release.target.id()));
        checkFeeds(mailing);
        Optional<CapCheck> caps = CapCheck.ofExport(
                release.entry(),
                capsOf(release.rules, mailing),
                capsOf(rules, mailing),
                dateOf(today),
                entries(releases.values()));
        List<Integer> customers = new ArrayList<>();
        for (int customer : Sets.difference(release.selection.selected().keySet(), release.selection.controls())) {
            Channel channel = release.channelOf(customer);
            boolean out = isLeftOut(release, customer, channel)
                    || caps.filter(test -> isCapped(test, customer, channel)).isPresent();
            (out ? release.withheld : customers).add(customer);
        }
        release.files.add(new File(new LedgerEntry.Departure(lastNumber, now(), dateOf(today), false), customers));
        store(release, new Command.FinishExport(release.target.id()));
        baseline = baseline.after(feedSize, true);
        return new Answer.Left(
                customers, Set.copyOf(Sets.filter(release.seeds, seed -> !isSuppressed(seed, Channel.EMAIL))));
    }

    private void store(Stored subject, Command command) {
        for (Event event : new Ledger(entries(ofDate(subject))).decide(sabotage.apply(command))) {
            if (event instanceof Event.Added added) {
                subject.state = added.state();
                subject.confirmedExport = added.confirmedExport();
                releases.put(subject.target.id(), subject);
            } else if (event instanceof Event.Moved moved) {
                releases.get(moved.release()).state = moved.state();
            } else if (event instanceof Event.Replaced replaced) {
                releases.get(replaced.release()).state = replaced.state();
            } else if (event instanceof Event.Pruned pruned) {
                releases.get(pruned.release()).pruned = true;
            } else if (event instanceof Event.Removed removed) {
                releases.remove(removed.release());
            }
        }
    }

    private void checkFeeds(World.Mailing mailing) {
        refuseIf(
                FeedPolicy.shrinkage(FeedPolicy.Use.CONSENT, feedSize, baseline).isPresent());
        refuseIf(mailing == World.Mailing.EXTRACT && rules.consentFilter());
    }

    private boolean isSuppressed(int customer, Channel channel) {
        return erased.contains(customer)
                || closedChannels.get(customer).stream().anyMatch(closed -> Channel.overlap(closed, channel))
                || optOuts.contains(Integer.toString(customer))
                || households.contains(World.householdOf(customer));
    }

    private boolean isLeftOut(Stored release, int customer, Channel channel) {
        return isSuppressed(customer, channel)
                || (rules.holdout() && World.HELD_OUT.contains(customer))
                || ofDate(release).stream()
                        .anyMatch(other -> other.withheld.contains(customer) || other.bounced.contains(customer));
    }

    private boolean isCapped(CapCheck test, int customer, Channel channel) {
        List<CapCheck.Contact> contacts = test.others().stream()
                .filter(other -> releases.get(other.release()).isContactOf(customer))
                .map(other -> other.by(releases.get(other.release()).channelOf(customer)))
                .toList();
        return !contacts.isEmpty()
                && test.byChannel().stream()
                        .anyMatch(check ->
                                Channel.overlap(check.caps().get(0).channel(), channel) && check.isReachedBy(contacts));
    }

    private static Channel asChannel(World.Medium medium) {
        return medium == null ? null : Channel.valueOf(medium.name());
    }

    private Collection<Stored> ofDate(Stored release) {
        return Collections2.filter(
                releases.values(),
                other -> other.target.mailing() == release.target.mailing()
                        && other.target.sendDay() == release.target.sendDay());
    }

    private static List<LedgerEntry> entries(Collection<Stored> some) {
        return some.stream().map(Stored::entry).toList();
    }

    private static List<ContactCap> capsOf(World.Rules rules, World.Mailing mailing) {
        return Stream.concat(rules.caps().stream(), mailing.caps().stream())
                .map(cap -> new ContactCap(cap.contacts(), cap.days(), asChannel(cap.channel())))
                .toList();
    }

    private static RunSummary summaryOf(World.Data data) {
        return new RunSummary(1, null, Map.of("x", data == World.Data.BLANK ? 1.0 : 0.0));
    }

    private static AccessControl may(World.Person who) {
        return Team.caller(who).may();
    }

    private static void refuseIf(boolean refused) {
        if (refused) {
            throw ShortlistException.conflict("Refused");
        }
    }

    private static LocalDate dateOf(int day) {
        return World.FIRST_DAY.plusDays(day);
    }

    private Instant now() {
        return dateOf(today).atStartOfDay().toInstant(ZoneOffset.UTC).plusSeconds(lastNumber);
    }

    private Stream<Long> exportsOf(int customer) {
        return releases.values().stream()
                .flatMap(release -> release.files.stream()
                        .filter(file -> file.customers.contains(customer))
                        .map(file -> release.target.id()));
    }

    @Override
    public Map<Long, World.Stage> stages() {
        return Maps.transformValues(
                releases,
                release -> release.state.isFinal() ? World.Stage.CLOSED : World.Stage.valueOf(release.state.name()));
    }

    @Override
    public Set<Long> exportedReleasesOf(int customer) {
        return erased.contains(customer) ? Set.of() : exportsOf(customer).collect(Collectors.toSet());
    }

    @Override
    public void close() {}
}
