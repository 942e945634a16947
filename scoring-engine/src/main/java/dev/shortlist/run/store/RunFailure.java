package dev.shortlist.run.store;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.shortlist.Message;
import dev.shortlist.Remedy;
import dev.shortlist.ShortlistException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Why a run or a scheduled release failed, and whether the user's input was at fault. */
public record RunFailure(
        @JsonProperty("message") String message,
        @JsonProperty("parts") @Nullable List<Part> parts,
        @JsonProperty("bad_input") boolean badInput) {
    /** A part of the message, and the permission level needed to read it, such as access to customer data. */
    record Part(
            @JsonProperty("text") String text,
            @JsonProperty("needs") Message.Clearance needs,
            @JsonProperty("remedy") @Nullable StoredRemedy remedy) {
        Message.Part read() {
            return new Message.Part(
                    text, needs, remedy == null ? null : new Remedy(remedy.kind, remedy.name, remedy.values));
        }
    }

    record StoredRemedy(
            @JsonProperty("kind") Remedy.Kind kind,
            @JsonProperty("name") String name,
            @JsonProperty("values") List<String> values) {
        static @Nullable StoredRemedy of(@Nullable Remedy remedy) {
            return remedy == null ? null : new StoredRemedy(remedy.kind(), remedy.name(), remedy.values());
        }
    }

    public static RunFailure of(ShortlistException cause) {
        return new RunFailure(
                cause.getMessage(),
                cause.message().parts().stream()
                        .map(part -> new Part(part.text(), part.needs(), StoredRemedy.of(part.remedy())))
                        .toList(),
                cause.code() != ShortlistException.Code.FAILED);
    }

    /** Returns the message in parts. A message stored without parts may hold anything, so all of it is shown only to readers who may see server details. */
    public Message inParts() {
        return parts == null
                ? Message.of("").thenServerDetail(message)
                : new Message(parts.stream().map(Part::read).toList());
    }
}
