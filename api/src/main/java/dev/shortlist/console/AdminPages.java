package dev.shortlist.console;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.Message;
import dev.shortlist.Remedy;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.definition.Campaigns;
import dev.shortlist.campaign.definition.Settings;
import dev.shortlist.catalog.Definitions;
import dev.shortlist.catalog.Ref;
import dev.shortlist.display.Numbers;
import dev.shortlist.json.Json;
import dev.shortlist.request.DefinitionReader;
import dev.shortlist.request.Requests;
import dev.shortlist.service.FeedService;
import dev.shortlist.service.Kind;
import dev.shortlist.service.Services;
import dev.shortlist.service.SettingsService;
import dev.shortlist.service.Work;
import java.util.List;
import java.util.Optional;

/** The workspace's settings, and accepting the smaller size of a source or segment that lists depend on. */
final class AdminPages {
    private AdminPages() {}

    static void add(Console console, Services services) {
        SettingsService settings = services.settings();
        console.get("/settings", view -> {
            view.may().changeSettings().require();
            Optional<Definitions.Entry<Settings>> stored = settings.stored();
            view.with("settings", stored.map(Definitions.Entry::definition).orElse(Settings.NONE))
                    .with("version", stored.map(Definitions.Entry::version).orElse(""))
                    .with("choices", Choices.of(services))
                    .show("settings");
        });
        console.post("/settings", view -> {
            ObjectNode form = view.form().put("name", Campaigns.SETTINGS);
            // Omitting exclude or approval would keep the stored value, so set both even when the form has neither.
            form.putIfAbsent("exclude", form.arrayNode());
            form.put("approval", form.has("approval"));
            if (!Requests.takeConfirm(form)
                    && form.has("retention")
                    && !form.get("retention")
                            .equals(Json.tree(settings.current().retention()))) {
                throw ShortlistException.conflict(Message.of(
                        "Older runs and releases will be pruned at once and for good. If the ages are right, ",
                        Remedy.flag("confirm")));
            }
            view.save(DefinitionReader.settings(services), form);
            view.go("/settings", "The settings are saved.");
        });

        for (Kind<?> kind : List.of(services.sources(), services.segments())) {
            console.post("/" + kind.plural() + "/{name}/accept", view -> {
                FeedService.Accepted accepted = view.await(
                        new Work.Accept(new Ref(kind.name(), view.path("name"))), FeedService.Accepted.class);
                view.say("Its size of " + Numbers.count(accepted.size()) + " is the normal one from now on.");
            });
        }
    }
}
