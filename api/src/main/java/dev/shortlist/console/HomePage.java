package dev.shortlist.console;

import dev.shortlist.access.Caller;
import dev.shortlist.run.store.Run;
import dev.shortlist.service.Page;
import dev.shortlist.service.Services;

/** The home page, which shows what needs attention: pending and rejected releases, failed runs, schedules and recent results. */
final class HomePage {
    private static final Page RECENT = new Page(0, 5);

    private HomePage() {}

    static void add(Console console, Services services) {
        console.get("/", view -> {
            Caller caller = view.caller();
            view.with("steps", steps(services, caller))
                    .with("releases", services.releases().upcoming(caller))
                    .with("rejected", services.releases().rejected(caller))
                    .with("failedRuns", services.runs().unresolved(caller))
                    .with("schedules", services.schedules().list(caller, Page.ALL))
                    .with("evaluations", services.evaluations().list(caller, RECENT))
                    .with("reports", services.reports().list(caller, RECENT))
                    .show("home");
        });
    }

    private static FirstSteps steps(Services services, Caller caller) {
        return new FirstSteps(
                !services.sources().names().isEmpty(),
                !services.segments().names().isEmpty(),
                !services.models().names().isEmpty(),
                services.engine().runs().count(Run.Status.SUCCEEDED) > 0,
                !services.campaigns().names().isEmpty(),
                !services.releases().list(caller, new Page(0, 1)).isEmpty());
    }
}
