package dev.shortlist.schedule;

import dev.shortlist.campaign.definition.WebhookFormat;
import dev.shortlist.json.Json;

/** Builds the webhook body in each chat tool's documented format. The text is sent so that it cannot form a link, a mention or markup. */
final class WebhookBodies {
    private record Slack(String text, boolean mrkdwn) {}

    private record GoogleChat(String text) {}

    private WebhookBodies() {}

    static String of(Notification notification, WebhookFormat format) {
        String text = notification.text();
        return switch (format) {
            case JSON -> Json.write(notification);
            case SLACK ->
                Json.write(new Slack(
                        text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"), false));
            // Google Chat has no escapes. It formats nothing in a code block, and the text has no angle brackets.
            case GOOGLE_CHAT -> Json.write(new GoogleChat("```" + text.replace('`', '\'') + "```"));
            // Unlike a TextBlock, a TextRun of an Adaptive Card is not read as Markdown.
            case TEAMS -> """
                {"type": "message", "attachments": [{"contentType": "application/vnd.microsoft.card.adaptive", "contentUrl": null, "content": {
                  "$schema": "http://adaptivecards.io/schemas/adaptive-card.json", "type": "AdaptiveCard", "version": "1.2",
                  "body": [{"type": "RichTextBlock", "inlines": [{"type": "TextRun", "text": %s}]}]}}]}""".formatted(Json.write(text));
        };
    }
}
