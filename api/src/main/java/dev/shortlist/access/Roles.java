package dev.shortlist.access;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.collect.Sets;
import java.util.Collections;
import java.util.Set;
import java.util.stream.Collectors;

/** The roles of one caller, who has the rights of each. A token has one role, and a person has one for each of their groups. */
public record Roles(Set<Role> all) {
    public Roles {
        all = Sets.immutableEnumSet(all);
    }

    public static Roles of(Role role) {
        return new Roles(Set.of(role));
    }

    /** Parses the stored form, such as {@code analyst+modeler}. */
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Roles parse(String text) {
        return new Roles(Splitter.on('+').splitToStream(text).map(Role::parse).collect(Collectors.toSet()));
    }

    /** Whether the caller has this role's rights. An admin has the rights of every role. */
    public boolean cover(Role role) {
        return all.contains(role) || all.contains(Role.ADMIN);
    }

    public Role highest() {
        return Collections.min(all);
    }

    @JsonValue
    @Override
    public String toString() {
        return Joiner.on('+').join(all);
    }
}
