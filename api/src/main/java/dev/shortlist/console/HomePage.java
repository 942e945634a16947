package dev.shortlist.console;

import dev.shortlist.access.Caller;
import dev.shortlist.run.store.Run;
import dev.shortlist.service.Page;
import dev.shortlist.service.Services;
import java.util.Map;

/** The home page, which shows what needs attention: pending and rejected releases, failed runs, schedules and recent results. */
final class HomePage {
    private static final Page RECENT = new Page(0, 5);

    private HomePage() {}

    static void add(Console console, Services services) {
        console.get("/", view -> {
            Caller caller = view.caller();
            view.show(
                    "home",
                    Map.of(
                            "steps", steps(services, caller),
                            "releases", services.releases().upcoming(caller),
                            "rejected", services.releases().rejected(caller),
                            "failedRuns", services.runs().unresolved(caller),
                            "schedules", services.schedules().list(caller, Page.ALL),
                            "evaluations", services.evaluations().list(caller, RECENT),
                            "reports", services.reports().list(caller, RECENT)));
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
