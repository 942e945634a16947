package dev.shortlist.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Generates a history from a seed. Most steps are ones that a team would really take, so that many files leave. */
final class Histories {
    /** More erasures than this would shrink the segment by a fifth, which fails a run. */
    private static final int MAX_ERASED = 3;

    private final SplittableRandom random;
    private final List<Step> steps = new ArrayList<>();
    private World.Rules rules = World.Rules.AT_FIRST;
    private int erased;

    private Histories(long seed) {
        random = new SplittableRandom(seed);
    }

    /** Returns a history of at least that many steps. */
    static List<Step> of(long seed, int length) {
        Histories history = new Histories(seed);
        if (history.chance(60)) {
            history.changeSettings();
        }
        history.release();
        while (history.steps.size() < length) {
            history.next();
        }
        return List.copyOf(history.steps);
    }

    private void next() {
        int roll = random.nextInt(100);
        if (roll < 16) {
            release();
        } else if (roll < 52) {
            add(onRelease());
        } else if (roll < 62) {
            steps.add(new Step.Together(concurrent(), chance(50) ? newRelease() : onRelease()));
        } else if (roll < 71) {
            add(optOut());
        } else if (roll < 78) {
            steps.add(new Step.PassDays(pick(1, 1, 3, 7, 8, 15)));
        } else if (roll < 83) {
            changeSettings();
        } else if (roll < 89) {
            erase();
        } else if (roll < 92) {
            add(new Step.ReplaceSeeds(customer()));
        } else if (roll < 94) {
            add(new Step.Prune(pick(1, 10)));
        } else if (roll < 97) {
            steps.addAll(List.of(new Step.HalfLoad(chance(50)), chance(50) ? newRelease() : onRelease(), optOut()));
        } else {
            uploadAndScore();
        }
    }

    private void add(Step step) {
        boolean download = step instanceof Step.Export export && export.download();
        steps.add(!download && chance(10) ? new Step.Faulty(step, pick(Step.Fault.values()), pick(1, 1, 2, 3)) : step);
    }

    private void release() {
        add(newRelease());
        if (rules.approval() && chance(70)) {
            add(new Step.Approve(World.Person.ADMIN, 0, false));
        }
        if (chance(60)) {
            add(new Step.Export(person(), 0, chance(50)));
        }
    }

    private Step newRelease() {
        World.Mailing mailing = chance(30) ? World.Mailing.WEEKLY : pick(World.Mailing.values());
        return new Step.Release(person(), mailing, pick(0, 0, 0, 0, 1, 3, 7, -3, -20));
    }

    private Step onRelease() {
        int back = pick(0, 0, 0, 1, 1, 2, 3);
        return switch (random.nextInt(14)) {
            case 0, 1, 2 -> new Step.Revise(person(), back, chance(60));
            case 3, 4 -> new Step.Approve(person(), back, chance(50));
            case 5 -> new Step.Reject(person(), back);
            case 6 -> new Step.Cancel(person(), back, chance(60));
            case 7 -> new Step.Remove(person(), back);
            case 8, 9 -> new Step.Bounce(person(), back, customer());
            default -> new Step.Export(person(), back, chance(50));
        };
    }

    private Step concurrent() {
        return switch (random.nextInt(6)) {
            case 0 -> optOut();
            case 1 -> newSettings();
            case 2, 3 -> newRelease();
            default -> onRelease();
        };
    }

    private Step optOut() {
        if (chance(35)) {
            return new Step.OptOutOfChannel(customer(), pick(World.Medium.values()));
        }
        return chance(75)
                ? new Step.OptOut(customer(), pick(World.Spelling.values()))
                : new Step.OptOutHousehold(World.householdOf(customer()));
    }

    private void erase() {
        int customer = customer();
        if (chance(30)) {
            steps.add(new Step.OptOutHousehold(World.householdOf(customer)));
            add(new Step.EraseHousehold(World.householdOf(customer)));
        } else if (erased == MAX_ERASED || chance(30)) {
            steps.add(new Step.OptOut(customer, World.Spelling.WITHOUT_ZEROS));
            add(new Step.Erase(customer, World.Spelling.WITHOUT_ZEROS));
        } else {
            erased++;
            add(new Step.Erase(customer, World.Spelling.EXACT));
        }
    }

    private void changeSettings() {
        add(newSettings());
    }

    private Step newSettings() {
        World.Cap overall = pick(null, new World.Cap(1, 7), new World.Cap(1, 7), new World.Cap(2, 10));
        World.Cap ofChannel =
                pick(null, new World.Cap(1, 14, World.Medium.POST), new World.Cap(1, 5, World.Medium.EMAIL));
        rules = new World.Rules(
                Stream.of(overall, ofChannel).filter(Objects::nonNull).toList(), chance(30), chance(50), chance(25));
        return new Step.ChangeSettings(rules);
    }

    /** Scores data that may be broken, tries to release it, and then puts the data right. */
    private void uploadAndScore() {
        boolean loosened = chance(50);
        steps.addAll(List.of(
                new Step.Upload(pick(World.Data.values())),
                new Step.Score(loosened ? World.Person.MODELER : person(), loosened),
                newRelease()));
        add(new Step.Upload(World.Data.GOOD));
        add(new Step.Score(person(), false));
    }

    /** Mostly one of the better customers, who are the ones on the lists. */
    private int customer() {
        return World.CUSTOMERS - random.nextInt(chance(70) ? 6 : World.CUSTOMERS);
    }

    private World.Person person() {
        return chance(85) ? pick(World.Person.ANALYST, World.Person.SECOND_ANALYST) : pick(World.Person.values());
    }

    private boolean chance(int percent) {
        return random.nextInt(100) < percent;
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
