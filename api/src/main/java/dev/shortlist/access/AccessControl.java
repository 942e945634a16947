package dev.shortlist.access;

import dev.shortlist.Names;
import dev.shortlist.catalog.Ref;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Every permission of one caller, as one named method each. The decisions are pure: a service loads the facts that a
 * method takes, and calls {@link Permission#require}. The console asks the same methods which controls to show.
 *
 * <p>A model can copy any column into its score. So a modeler sees only totals, except in a file that they uploaded.
 */
public record AccessControl(Caller caller) {
    /** Permission to start a job or to change anything, which every role but the viewer has. The server asks this for every request other than a GET. */
    public Permission changeOrStartJobs() {
        return new Permission("A viewer may only read. Ask an admin for the role of an analyst or a modeler.")
                .unless(caller.roles().highest() != Role.VIEWER);
    }

    /** Permission to download a model's file. A viewer lacks it, because the file can hold rows of the training data. */
    public Permission downloadModels() {
        return changeOrStartJobs();
    }

    public Permission manageAccess() {
        return only(Role.ADMIN, "see or change tokens and sessions");
    }

    public Permission changeModels() {
        return only(Role.MODELER, "change models");
    }

    public Permission changeSettings() {
        return only(Role.ADMIN, "change the workspace's settings");
    }

    public Permission readAuditLog() {
        return only(Role.ADMIN, "read the audit log");
    }

    public Permission erase() {
        return only(Role.ADMIN, "erase customers, or see the receipts");
    }

    public Permission acceptFeed() {
        return only(Role.ADMIN, "accept the smaller size of a source or segment");
    }

    /** Permission to set or see the server paths, hosts and SQL of sources. */
    public Permission accessWarehouse() {
        return only(
                Role.ADMIN,
                "name a server path, a database or SQL (to upload a file, send it with Content-Type: text/csv)");
    }

    /** Permission to set or see a schedule's destination and webhook. */
    public Permission manageDelivery() {
        return only(Role.ADMIN, "set a schedule's destinations (out, out_table, scores_table) and webhook (notify)");
    }

    public Permission writeTables() {
        return only(Role.ADMIN, "write scores, a list or the contact history to a database table");
    }

    public Permission retrySchedule() {
        return only(Role.ADMIN, "retry a schedule");
    }

    public Permission planCampaigns() {
        return only(Role.ANALYST, "plan a campaign, or try rules on the kept columns");
    }

    /** Permission to release a campaign. If a caller without this permission loosens a run's checks, the run becomes a trial, which no campaign picks up. */
    public Permission release() {
        return only(Role.ANALYST, "release a campaign");
    }

    public Permission decideOnRelease() {
        return only(Role.ANALYST, "review, approve or reject a release");
    }

    public Permission withdrawRelease() {
        return only(Role.ANALYST, "cancel or remove a release");
    }

    public Permission exportLists() {
        return only(Role.ANALYST, "export a release or the holdout");
    }

    public Permission exportTrainingSets() {
        return only(Role.ANALYST, "export a training set, which holds customers' rows");
    }

    public Permission exportContacts() {
        return only(Role.ANALYST, "export the contact history");
    }

    public Permission loadBounces() {
        return only(Role.ANALYST, "report undelivered messages");
    }

    public Permission report() {
        return only(Role.ANALYST, "report on a release or the holdout");
    }

    public Permission seeCustomers() {
        return only(Role.ANALYST, "ask about a single customer, or see the values of a list");
    }

    public Permission removeResults() {
        return only(Role.ANALYST, "remove runs, evaluations and reports");
    }

    public Permission seeCustomersOfRun(boolean ownFile) {
        return only(Role.ANALYST, "see single customers, other than in a file of their own")
                .unless(hasOwnersRights(ownFile));
    }

    public Permission querySource(boolean ownFile) {
        return only(Role.ANALYST, "count customers by a filter or define a segment, other than of a file of their own")
                .unless(hasOwnersRights(ownFile));
    }

    /** Permission to read revenue in evaluations and reports. A modeler lacks it, because a model can rank one customer alone at the top, and the revenue of that rank is then that customer's. */
    public Permission readSums(boolean ownFile) {
        return only(Role.ANALYST, "read the sums of a value column")
                .unless(hasOwnersRights(ownFile) || caller.roles().cover(Role.VIEWER));
    }

    /** Permission to change the {@code columns} setting of an uploaded source, which hides the file's other columns. */
    public Permission uncoverColumns(boolean ownFile) {
        return only(Role.ADMIN, "change which columns of another user's file may be used")
                .unless(hasOwnersRights(ownFile));
    }

    /** Permission to cancel a run, or to resume it with looser checks. The run's author always has this permission. */
    public Permission controlRun(@Nullable String author) {
        return only(Role.ANALYST, "cancel, or loosen the checks of, a run that somebody else started")
                .unless(hasOwnersRights(caller.actor().is(author)));
    }

    public Permission seeJobOf(Caller owner) {
        return only(Role.ADMIN, "see another caller's job")
                .unless(caller.actor().is(owner.name()) && caller.roles().equals(owner.roles()));
    }

    /** Only an admin may pass a workspace rule to {@code allow}. Otherwise an analyst could bypass a suppression list whose source is empty. */
    public Permission allow(List<String> names, List<String> workspaceRules) {
        return workspaceRules.stream()
                .filter(names::contains)
                .map(rule -> only(Role.ADMIN, "allow the workspace's rule " + Names.quote(rule)))
                .reduce(Permission.GRANTED, Permission::and);
    }

    /**
     * @param ownFile whether the definition is a modeler's own upload, or a segment of one
     * @param protection finds why the definition is admin-only; called only if the answer depends on it
     */
    public Permission changeDefinition(
            Ref definition, boolean ownFile, boolean definedByAdmin, Supplier<Optional<Protection>> protection) {
        Permission byOwner = only(Role.ANALYST, "change " + definition.kind() + "s")
                .unless(hasOwnersRights(ownFile))
                .and(only(Role.ADMIN, "change " + definition + ", which an admin defined")
                        .unless(!definedByAdmin));
        return caller.isAdmin() || !byOwner.isGranted()
                ? byOwner
                : protection
                        .get()
                        .map(why -> only(Role.ADMIN, "change " + definition + ", " + why.reason))
                        .orElse(byOwner);
    }

    /** Permission to change a segment's source. A consent filter reads that source, so changing the source would change who counts as consenting. */
    public Permission moveSegment(String segment, boolean hasConsentFilter) {
        return only(Role.ADMIN, "change the source of segment " + segment + ", " + Protection.FEED.reason)
                .unless(!hasConsentFilter);
    }

    /** The facts about an evaluation that decide whether it could single out a customer. */
    public record Evaluation(boolean ownOutcomes, boolean ownRuns, boolean sumsValues, boolean filtersByKey) {}

    public Permission evaluate(Evaluation asked) {
        return only(
                        Role.ANALYST,
                        "compare a run of other data with a file of their own, which could single out a customer")
                .unless(!asked.ownOutcomes)
                .and(only(Role.ANALYST, "add up a column of the outcomes; give a fixed value for a response instead")
                        .unless(!asked.sumsValues))
                .and(only(Role.ANALYST, "pick responders by their key").unless(!asked.filtersByKey))
                .unless(hasOwnersRights(asked.ownOutcomes && asked.ownRuns));
    }

    /** Whether the caller has the rights that come with owning a file or a run. A person who has since become a viewer has lost them. */
    private boolean hasOwnersRights(boolean owned) {
        return owned && changeOrStartJobs().isGranted();
    }

    /** @param action ends the sentence "Only an admin may ..." */
    private Permission only(Role role, String action) {
        String others = role == Role.ADMIN ? "" : (role == Role.ANALYST ? "an " : "a ") + role + " or ";
        return new Permission(
                        "Only " + others + "an admin may " + action + ", and your role is " + caller.roles() + ".")
                .unless(caller.roles().cover(role));
    }
}
