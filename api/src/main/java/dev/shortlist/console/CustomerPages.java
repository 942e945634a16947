package dev.shortlist.console;

import com.google.common.base.Strings;
import dev.shortlist.reasons.RunReasons;
import dev.shortlist.request.Requests;
import dev.shortlist.service.ErasureService;
import dev.shortlist.service.Services;
import dev.shortlist.service.Work;
import java.util.List;
import java.util.Map;

/** The console pages for one customer: their stored data, the reasons for their score, and erasure. */
final class CustomerPages {
    private CustomerPages() {}

    static void add(Console console, Services services) {
        ErasureService erasures = services.erasures();
        Console.Action search = view -> view.show(
                "customers", Map.of("erasures", view.may().erase().isGranted() ? view.page(erasures) : List.of()));
        console.get("/customers", view -> {
            view.may().seeCustomers().require();
            view.orShowRefusal(
                    view.asked("key").isEmpty()
                            ? search
                            : unused -> view.show(
                                    "customer",
                                    Map.of(
                                            "customer",
                                            services.customers()
                                                    .find(
                                                            view.caller(),
                                                            view.asked("key"),
                                                            Strings.emptyToNull(view.asked("entity"))))),
                    search);
        });
        console.post(
                "/runs/{id}/why",
                view -> view.show(
                        "parts/why",
                        Map.of(
                                "why",
                                view.await(
                                        services.jobs(),
                                        new Work.Why(
                                                view.path("id"),
                                                view.form().path("key").asText()),
                                        RunReasons.Why.class))));
        console.post(
                "/erasures",
                view -> view.goAfter(
                        services.jobs(),
                        new Work.Erase(erasures.prepare(view.caller(), () -> Requests.erasure(view.form())))));
        console.get(
                "/erasures/{id}",
                view -> view.show("erasure", Map.of("erasure", erasures.show(view.caller(), view.path("id")))));
    }
}
