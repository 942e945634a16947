package dev.shortlist.simulation;

/** One operation in a history. */
sealed interface Step {
    /** An operation on the release that was made {@code back} releases before the newest one. */
    sealed interface OnRelease extends Step {
        int back();
    }

    /** The release that a step acts on. Days are counted from the first day of the history. */
    record Target(long id, World.Mailing mailing, int sendDay) {}

    record Upload(World.Data data) implements Step {}

    record Score(World.Person who, boolean loosened) implements Step {}

    /** Adds a customer to the opt-out list, and uploads the whole list. */
    record OptOut(int customer, World.Spelling spelling) implements Step {}

    record OptOutOfChannel(int customer, World.Medium channel) implements Step {}

    record OptOutHousehold(int household) implements Step {}

    /** Uploads only the start of the opt-out list. The workspace's rule may then get a new segment over that source. */
    record HalfLoad(boolean newSegment) implements Step {}

    /** Makes a customer a seed, beside the member of staff. */
    record ReplaceSeeds(int customer) implements Step {}

    record Release(World.Person who, World.Mailing mailing, int daysFromToday) implements Step {}

    /** With {@code confirms}, the person confirms that nobody was sent the list, if Shortlist asks. */
    record Revise(World.Person who, int back, boolean confirms) implements OnRelease {}

    record Approve(World.Person who, int back, boolean confirms) implements OnRelease {}

    record Reject(World.Person who, int back) implements OnRelease {}

    record Cancel(World.Person who, int back, boolean confirms) implements OnRelease {}

    record Export(World.Person who, int back, boolean download) implements OnRelease {}

    record Bounce(World.Person who, int back, int customer) implements OnRelease {}

    record Remove(World.Person who, int back) implements OnRelease {}

    /** Erases one spelling of a customer's key. Only the exact spelling erases the customer. */
    record Erase(int customer, World.Spelling spelling) implements Step {}

    record EraseHousehold(int household) implements Step {}

    record Prune(int olderThanDays) implements Step {}

    record ChangeSettings(World.Rules rules) implements Step {}

    record PassDays(int days) implements Step {}

    /** Two steps at the same time. */
    record Together(Step first, Step second) implements Step {}

    /** A step that meets a fault at its nth commit. The operator restarts Shortlist, and repeats the step if it had no effect. */
    record Faulty(Step step, Fault fault, int commit) implements Step {}

    enum Fault {
        COMMIT_FAILS,
        CRASH_BEFORE_COMMIT,
        CRASH_AFTER_COMMIT,
        /** After the commit, a folder takes the name of the file that is being exported. */
        OUTBOX_BLOCKED
    }
}
