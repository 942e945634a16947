package dev.shortlist.service;

import static java.util.Objects.requireNonNullElse;

import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.access.Role;
import dev.shortlist.access.Tokens;
import dev.shortlist.catalog.Catalog;
import dev.shortlist.catalog.Ref;
import dev.shortlist.json.Fields;
import dev.shortlist.text.Ages;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes, lists and revokes tokens. */
public record TokenService(Catalog catalog, Tokens tokens, AuditLog audit) implements Kind<Tokens.Entry> {
    /** @param lifetime null for a token that never expires */
    public record Request(String name, Role role, @Nullable Duration lifetime) {
        public static Request read(Fields fields) {
            fields.required("role");
            Duration lifetime = fields.parsed("expires", Ages::parse);
            if (lifetime != null && lifetime.isZero()) {
                fields.problem(
                        "expires",
                        "a token must last some time, such as 90d. Leave expires out for a token that never expires.");
            }
            return new Request(
                    fields.required("name"),
                    requireNonNullElse(fields.parsed("role", Role::parse), Role.VIEWER),
                    lifetime);
        }
    }

    /** A new token, with the secret that is shown only this once. */
    public record Added(
            String token,
            String name,
            String role,
            @Nullable Instant expiresAt) {}

    /** @param request called only after the permission check */
    public Added add(Caller caller, Supplier<Request> request) {
        caller.may().manageAccess().require();
        Request asked = request.get();
        return catalog.write(handle -> {
            String secret = tokens.add(asked.name, asked.role, asked.lifetime);
            Instant expiry = tokens.describe(asked.name).expiresAt();
            audit.record(
                    caller,
                    "created",
                    new Ref(name(), asked.name),
                    asked.role + (expiry == null ? "" : ", until " + expiry));
            return new Added(secret, asked.name, asked.role.toString(), expiry);
        });
    }

    /** Makes a token that never expires, and returns its secret. */
    public String add(Caller caller, String name, Role role) {
        return add(caller, () -> new Request(name, role, null)).token;
    }

    /** Creates an admin token if the workspace has never had a token. Revoking every token does not enable this again. */
    public Optional<String> addFirst(Caller caller) {
        return catalog.write(
                handle -> tokens.hasHadAny() ? Optional.empty() : Optional.of(add(caller, "admin", Role.ADMIN)));
    }

    @Override
    public String name() {
        return "token";
    }

    @Override
    public List<Tokens.Entry> list(Caller caller, Page page) {
        caller.may().manageAccess().require();
        return page.of(tokens.list());
    }

    @Override
    public Tokens.Entry show(Caller caller, String name) {
        caller.may().manageAccess().require();
        return tokens.describe(name);
    }

    @Override
    public void remove(Caller caller, String name) {
        caller.may().manageAccess().require();
        catalog.change(handle -> {
            tokens.revoke(name);
            audit.record(caller, "revoked", new Ref(name(), name), "");
        });
    }
}
