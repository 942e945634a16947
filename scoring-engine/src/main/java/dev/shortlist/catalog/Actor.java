package dev.shortlist.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.shortlist.Names;
import java.net.URLEncoder;
import org.jspecify.annotations.Nullable;

/**
 * Who did something, as the audit log, a release or a run stores it. For a token, the label is the token's name. For a person
 * from the identity provider, the label is a readable name followed by the issuer and subject, as in
 * {@code Marketing Lead <https://login.example.com#42>}. A token's name cannot have a space, so no token has a person's label.
 */
public record Actor(String label) {
    private static final String BEFORE_ID = " <";

    public static Actor person(String issuer, String subject, String name) {
        return new Actor(Names.shorten(name) + BEFORE_ID + issuer + "#" + URLEncoder.encode(subject, UTF_8) + ">");
    }

    /** Returns the part of the label that stays the same when a person is renamed. */
    public String id() {
        return isPerson()
                ? label.substring(label.lastIndexOf(BEFORE_ID) + BEFORE_ID.length(), label.length() - 1)
                : label;
    }

    public String name() {
        return isPerson() ? label.substring(0, label.lastIndexOf(BEFORE_ID)) : label;
    }

    public boolean isPerson() {
        return label.endsWith(">") && label.contains(BEFORE_ID);
    }

    /** Whether a stored label names this actor, perhaps under an earlier name. */
    public boolean is(@Nullable String otherLabel) {
        return otherLabel != null && id().equals(new Actor(otherLabel).id());
    }
}
