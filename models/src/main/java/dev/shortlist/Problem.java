package dev.shortlist;

import java.io.Serializable;
import java.util.List;
import java.util.Objects;

/**
 * One mistake in an input.
 *
 * @param message says what is wrong and where, for a reader who sees nothing else
 * @param atField says only what is wrong, for a reader who sees it beside the field
 */
public record Problem(Message message, FieldPath field, Message atField) implements Serializable {
    /** Creates a problem. If the message's remedies name exactly one option or flag, the problem is attached to that field. */
    public static Problem of(Message message) {
        List<String> options = message.parts().stream()
                .map(Message.Part::remedy)
                .filter(Objects::nonNull)
                .filter(remedy -> remedy.kind() == Remedy.Kind.OPTION || remedy.kind() == Remedy.Kind.FLAG)
                .map(Remedy::name)
                .toList();
        return new Problem(message, FieldPath.DOCUMENT.at(options.size() == 1 ? options.get(0) : null), message);
    }

    /** @param place the field's location in words, which is put before the message */
    public Problem at(FieldPath path, String place) {
        return new Problem(Message.of(place).then(message), path, message);
    }

    Problem disclosingValues() {
        return new Problem(message.disclosingValues(), field, atField.disclosingValues());
    }
}
