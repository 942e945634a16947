package dev.shortlist.console;

import com.google.common.base.Strings;
import dev.shortlist.reasons.RunReasons;
import dev.shortlist.request.Requests;
import dev.shortlist.service.ErasureService;
import dev.shortlist.service.Services;
import dev.shortlist.service.Work;
import java.util.List;

/** The console pages for one customer: their stored data, the reasons for their score, and erasure. */
final class CustomerPages {
    private CustomerPages() {}

    static void add(Console console, Services services) {
        ErasureService erasures = services.erasures();
        Console.Action search =
                view -> view.with("erasures", view.may().erase().isGranted() ? view.page(erasures) : List.of())
                        .show("customers");
        console.get("/customers", view -> {
            view.may().seeCustomers().require();
            view.orShowRefusal(view.asked("key").isEmpty() ? search : unused -> showCustomer(view, services), search);
        });
        console.post(
                "/runs/{id}/why",
                view -> view.showResult("why", new Work.Why(view.path("id"), view.field("key")), RunReasons.Why.class));
        console.post(
                "/erasures",
                view -> view.goAfter(
                        new Work.Erase(erasures.prepare(view.caller(), () -> Requests.erasure(view.form())))));
        console.get(
                "/erasures/{id}",
                view -> view.with("erasure", erasures.show(view.caller(), view.path("id")))
                        .show("erasure"));
    }

    private static void showCustomer(PageContext view, Services services) {
        String entity = Strings.emptyToNull(view.asked("entity"));
        view.with("customer", services.customers().find(view.caller(), view.asked("key"), entity))
                .show("customer");
    }
}
