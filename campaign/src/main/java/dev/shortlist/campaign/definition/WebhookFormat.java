package dev.shortlist.campaign.definition;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The body that a webhook's receiver expects. */
public enum WebhookFormat {
    /** Shortlist's own document, with all its fields. */
    JSON(""),
    SLACK("https://hooks\\.slack(-gov)?\\.com/services/.*"),
    TEAMS("https://[^/]*\\.(webhook\\.office|logic\\.azure|api\\.powerplatform)\\.com[:/].*"),
    GOOGLE_CHAT("https://chat\\.googleapis\\.com/.*");

    private final String urls;

    WebhookFormat(String urls) {
        this.urls = urls;
    }

    static WebhookFormat parse(String name) {
        List<String> names =
                Arrays.stream(values()).map(WebhookFormat::toString).toList();
        return Names.matches(name, names).stream()
                .findFirst()
                .map(found -> values()[names.indexOf(found)])
                .orElseThrow(() -> ShortlistException.invalid(
                        Names.quote(name) + " is not a webhook format. " + Names.hint(name, names)));
    }

    /** The format of the chat tool that a URL belongs to, or else Shortlist's own. */
    static WebhookFormat of(String url) {
        return Arrays.stream(values())
                .filter(format -> url.matches(format.urls))
                .findFirst()
                .orElse(JSON);
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
