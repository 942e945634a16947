package dev.shortlist.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import dev.shortlist.ShortlistException;
import dev.shortlist.access.Caller;
import dev.shortlist.catalog.Workspace;
import dev.shortlist.privacy.CustomerRecord;
import dev.shortlist.request.Requests;
import dev.shortlist.run.retention.Pruner;
import dev.shortlist.service.Page;
import dev.shortlist.service.ReleaseView;
import dev.shortlist.service.Services;
import dev.shortlist.storage.Folder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The real services, with Spark, on a workspace of their own that {@link Team#setUp} has filled. */
final class RealSubject implements Subject {
    private static final Caller ADMIN = Team.caller(World.Person.ADMIN);

    private final Path directory;
    private final Workspace.Address address;
    private final Runnable dropCatalog;
    private final List<String> optOuts = new ArrayList<>();
    private final List<String> households = new ArrayList<>();
    private final SetMultimap<World.Medium, Integer> optOutsByChannel = LinkedHashMultimap.create();
    private final List<CommitFaults> faults = new ArrayList<>();
    private final AtomicLong seconds = new AtomicLong();
    private World.Rules rules = World.Rules.AT_FIRST;
    private String optOutSegment = "opt-outs";
    private boolean halfLoaded;
    private int today;
    private Services services;

    RealSubject(Path directory, Workspace.Address address, Runnable dropCatalog) {
        this.directory = directory;
        this.address = address;
        this.dropCatalog = dropCatalog;
        services = open();
    }

    private Services open() {
        InstantSource time = () -> World.FIRST_DAY
                .plusDays(today)
                .atTime(12, 0)
                .toInstant(ZoneOffset.UTC)
                .plusSeconds(seconds.get());
        return Services.open(address, RealWorkspaces.SPARK, time.withZone(ZoneOffset.UTC));
    }

    @Override
    public Answer apply(Step step, Step.Target target) {
        return apply(step, target, directory.resolve(UUID.randomUUID() + ".csv"));
    }

    /** As a client would, this asks again while Shortlist says that it is busy. */
    private Answer apply(Step step, Step.Target target, Path outbox) {
        for (int attempt = 1; ; attempt++) {
            try {
                return step instanceof Step.OnRelease onRelease ? actOn(onRelease, target, outbox) : change(step);
            } catch (ShortlistException e) {
                if (e.code() == ShortlistException.Code.FAILED || attempt == 1000) {
                    throw e;
                } else if (e.code() != ShortlistException.Code.BUSY) {
                    return new Answer.Refused(e.getMessage());
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private Answer change(Step step) {
        Team team = new Team(services);
        if (step instanceof Step.Release release) {
            return team.release(release.who(), release.mailing(), today + release.daysFromToday(), "");
        } else if (step instanceof Step.Score score) {
            return team.score(
                    score.who(),
                    "{segment: all, model: [x, y]"
                            + (score.loosened() ? ", max_rejects: 100%, allow_shrink: true}" : "}"));
        } else if (step instanceof Step.Upload upload) {
            team.uploadCustomers(World.Person.ADMIN, "customers", upload.data());
        } else if (step instanceof Step.OptOut optOut) {
            optOuts.add(optOut.spelling().of(optOut.customer()));
            team.uploadOptOuts(optOuts, 30);
            halfLoaded = false;
        } else if (step instanceof Step.OptOutOfChannel optOut) {
            optOutsByChannel.put(optOut.channel(), optOut.customer());
            team.uploadOptOutsOf(optOut.channel(), optOutsByChannel.get(optOut.channel()));
        } else if (step instanceof Step.OptOutHousehold optOut) {
            households.add("H" + optOut.household());
            team.uploadHouseholds(households);
        } else if (step instanceof Step.HalfLoad halfLoad) {
            team.uploadOptOuts(List.of(), 10);
            halfLoaded = true;
            if (halfLoad.newSegment()) {
                optOutSegment += "-new";
                team.defineSegment(optOutSegment, "{source: opt-outs}");
                team.changeSettings(rules, optOutSegment);
            }
        } else if (step instanceof Step.ReplaceSeeds replace) {
            team.uploadSeeds(World.STAFF_SEED, replace.customer());
        } else if (step instanceof Step.Erase erase) {
            // The system that makes the opt-out list erases its own row too.
            String key = erase.spelling().of(erase.customer());
            team.erase(key, "customer");
            optOuts.removeIf(row -> !halfLoaded && row.equals(key));
            return Iterables.getLast(team.receipts());
        } else if (step instanceof Step.EraseHousehold erase) {
            team.erase("H" + erase.household(), "household");
            households.removeIf(("H" + erase.household())::equals);
        } else if (step instanceof Step.Prune prune) {
            services.releases().prune(ADMIN, Duration.ofDays(prune.olderThanDays()), Pruner.Mode.PRUNE);
            services.runs().prune(ADMIN, Duration.ZERO, Pruner.Mode.PRUNE);
        } else if (step instanceof Step.ChangeSettings change) {
            rules = change.rules();
            team.changeSettings(rules, optOutSegment);
        } else if (step instanceof Step.PassDays pass) {
            today = today + pass.days();
        }
        return new Answer.Done();
    }

    private Answer actOn(Step.OnRelease step, Step.Target target, Path outbox) throws IOException {
        Team team = new Team(services);
        String id = Long.toString(target.id());
        if (step instanceof Step.Revise revise) {
            return confirmingIfAsked(
                    revise.confirms(),
                    confirm -> team.release(
                            revise.who(),
                            target.mailing(),
                            target.sendDay(),
                            ", revise: true" + (confirm ? ", confirm: true" : "")));
        } else if (step instanceof Step.Approve approve) {
            confirmingIfAsked(
                    approve.confirms(),
                    confirm -> services.approvals()
                            .approve(Team.caller(approve.who()), id, Requests.approval(body(confirm))));
        } else if (step instanceof Step.Cancel cancel) {
            confirmingIfAsked(
                    cancel.confirms(),
                    confirm -> services.releases()
                            .cancel(Team.caller(cancel.who()), id, new Requests(services).cancellation(body(confirm))));
        } else if (step instanceof Step.Reject reject) {
            services.approvals().reject(Team.caller(reject.who()), id, () -> "The coupon has expired");
        } else if (step instanceof Step.Remove remove) {
            services.releases().remove(Team.caller(remove.who()), id);
        } else if (step instanceof Step.Bounce bounce) {
            team.bounce(bounce.who(), target.id(), bounce.customer());
        } else if (step instanceof Step.Export export) {
            team.export(export, target.id(), outbox);
            return read(outbox);
        }
        return new Answer.Done();
    }

    private static JsonNode body(boolean confirm) {
        return Team.yaml(confirm ? "{confirm: true}" : "{}");
    }

    private static <T> T confirmingIfAsked(boolean confirms, Function<Boolean, T> request) {
        try {
            return request.apply(false);
        } catch (ShortlistException e) {
            if (confirms && e.getMessage().contains("--confirm")) {
                return request.apply(true);
            }
            throw e;
        }
    }

    /** The key is the first column, and a seed has no score in the second. */
    private static Answer.Left read(Path file) {
        try (Stream<String> lines = Files.lines(file)) {
            Map<Boolean, List<Integer>> bySeed = lines.skip(1)
                    .map(Splitter.on(',')::splitToList)
                    .collect(Collectors.partitioningBy(
                            row -> row.get(1).isEmpty(),
                            Collectors.mapping(row -> Integer.valueOf(row.get(0)), Collectors.toList())));
            return new Answer.Left(bySeed.get(false), Set.copyOf(bySeed.get(true)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public Answer apply(Step.Faulty faulty, Step.Target target) {
        Path outbox = directory.resolve(UUID.randomUUID() + ".csv");
        Map<Long, World.Stage> before = stages();
        int erasures = new Team(services).receipts().size();
        CommitFaults fault = new CommitFaults(
                services.engine().catalog(),
                faulty,
                outbox.toFile()::mkdir,
                () -> apply(faulty.step(), target, outbox));
        faults.add(fault);
        Optional<Answer> answer = fault.run();
        if (!fault.wasInjected()) {
            return answer.orElseThrow();
        }
        restart();
        Set<Long> made = Sets.difference(stages().keySet(), before.keySet());
        if (!made.isEmpty()) {
            return new Team(services).selectionOf(Iterables.getOnlyElement(made));
        } else if (Files.isRegularFile(outbox)) {
            return read(outbox);
        } else if (!stages().equals(before)) {
            // An export that changes a state and leaves no file is for the model to find.
            return faulty.step() instanceof Step.Export ? new Answer.Refused("No file arrived") : new Answer.Done();
        }
        Answer repeated = apply(faulty.step(), target);
        return repeated instanceof Answer.Receipt
                ? new Team(services).receipts().get(erasures)
                : repeated;
    }

    /** The leases lapse, as they do when their process has died. */
    private void restart() {
        services.close();
        try (Workspace workspace = Workspace.open(address)) {
            workspace
                    .catalog()
                    .change(handle -> Stream.of("runs", "exports")
                            .forEach(table -> handle.execute(
                                    "update " + table + " set lease_until = 0 where status = 'running'")));
        }
        services = open();
    }

    /** Whether the last faulty step reached the commit at which its fault was to come. */
    boolean metLastFault() {
        return Iterables.getLast(faults).wasInjected();
    }

    @Override
    public List<Answer> together(Supplier<Answer> first, Supplier<Answer> second) {
        CompletableFuture<Answer> other = CompletableFuture.supplyAsync(second, work -> new Thread(work).start());
        return List.of(first.get(), other.join());
    }

    @Override
    public Map<Long, World.Stage> stages() {
        seconds.incrementAndGet();
        return services.releases().list(ADMIN, Page.ALL).stream()
                .collect(Collectors.toMap(ReleaseView::release, release -> switch (release.status()) {
                    case "pending" -> World.Stage.PENDING;
                    case "succeeded" -> release.exportedAt() == null ? World.Stage.READY : World.Stage.EXPORTED;
                    default -> World.Stage.CLOSED;
                }));
    }

    @Override
    public Set<Long> exportedReleasesOf(int customer) {
        return services.customers().find(ADMIN, World.Spelling.EXACT.of(customer), "customer").contacts().stream()
                .filter(contact -> contact.exportedAt() != null)
                .map(CustomerRecord.Contact::release)
                .collect(Collectors.toSet());
    }

    @Override
    public void close() {
        services.close();
        dropCatalog.run();
        Folder.at(directory.toString()).delete("");
        faults.forEach(CommitFaults::release);
    }
}
