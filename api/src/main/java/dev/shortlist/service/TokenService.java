package dev.shortlist.service;

import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.access.Role;
import dev.shortlist.access.Tokens;
import dev.shortlist.catalog.Catalog;
import dev.shortlist.catalog.Ref;
import java.util.List;
import java.util.Optional;

/** Tokens, which only the command line manages. */
public record TokenService(Catalog catalog, Tokens tokens, AuditLog audit) implements Kind<Tokens.Entry> {

    public String add(Caller caller, String name, Role role) {
        return catalog.write(handle -> {
            audit.record(caller, "created", new Ref(name(), name), role.toString());
            return tokens.add(name, role);
        });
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
        return page.of(tokens.list());
    }

    @Override
    public Tokens.Entry show(Caller caller, String name) {
        return tokens.describe(name);
    }

    @Override
    public void remove(Caller caller, String name) {
        catalog.change(handle -> {
            tokens.revoke(name);
            audit.record(caller, "revoked", new Ref(name(), name), "");
        });
    }
}
