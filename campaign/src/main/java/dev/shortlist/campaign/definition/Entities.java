package dev.shortlist.campaign.definition;

import dev.shortlist.ShortlistException;
import dev.shortlist.source.Table;

/** Keys match only keys of the same entity: household 123 is not customer 123, and row 123 of a file is nobody. */
public final class Entities {
    private Entities() {}

    /**
     * @param subject the owner of the keys to match with the run's, such as "Segment lapsed"; it starts the error message
     * @param remedy the advice to give if both sides have real keys, but of different entities
     */
    public static void requireSame(String subject, String entity, String runEntity, String remedy) {
        if (entity.equals(runEntity)) {
            return;
        }
        if (Table.isRowEntity(runEntity)) {
            throw ShortlistException.invalid(
                    subject + " cannot be matched with the run, which has no key. Row numbers match"
                            + " only those of the very same file, unchanged. Set the key of the run's source, and score again.");
        }
        requireKeyed(subject, entity);
        throw ShortlistException.invalid(subject + " has keys of entity " + entity + ", but the run has keys of entity "
                + runEntity + ". " + remedy);
    }

    public static void requireKeyed(String subject, String entity) {
        if (Table.isRowEntity(entity)) {
            throw ShortlistException.invalid(
                    subject + " has no key, and row numbers do not identify customers. Set the key of its source.");
        }
    }
}
