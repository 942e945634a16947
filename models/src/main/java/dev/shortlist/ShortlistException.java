package dev.shortlist;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A failure whose message is written for the user: it names the cause and, where there is one, the remedy. */
public final class ShortlistException extends RuntimeException {

    /** The kind of failure. The command line maps each code to an exit code, and the server maps it to an HTTP status. */
    public enum Code {
        INVALID,
        NOT_FOUND,
        CONFLICT,
        /** The resource has changed since the user read it, so the user's edit is based on a stale version. */
        OUTDATED,
        TOO_LARGE,
        FORBIDDEN,
        BUSY,
        /** The fault lies with Shortlist or its environment, not with the request. */
        FAILED
    }

    private final Code code;
    private final List<Problem> problems;

    public ShortlistException(Code code, List<String> problems, @Nullable Throwable cause) {
        this(cause, code, problems.stream().map(Message::of).map(Problem::of).toList());
    }

    public ShortlistException(@Nullable Throwable cause, Code code, List<Problem> problems) {
        super(cause);
        this.code = code;
        this.problems = List.copyOf(problems);
    }

    public static ShortlistException of(Code code, List<Message> problems, @Nullable Throwable cause) {
        return new ShortlistException(
                cause, code, problems.stream().map(Problem::of).toList());
    }

    public static ShortlistException invalid(Message message) {
        return of(Code.INVALID, List.of(message), null);
    }

    public static ShortlistException failed(Message message, @Nullable Throwable cause) {
        return of(Code.FAILED, List.of(message), cause);
    }

    public ShortlistException(Code code, String message) {
        this(code, List.of(message), null);
    }

    public static ShortlistException invalid(String message) {
        return new ShortlistException(Code.INVALID, message);
    }

    public static ShortlistException invalid(String message, Throwable cause) {
        return new ShortlistException(Code.INVALID, List.of(message), cause);
    }

    public static ShortlistException notFound(String message) {
        return new ShortlistException(Code.NOT_FOUND, message);
    }

    public static ShortlistException conflict(String message) {
        return new ShortlistException(Code.CONFLICT, message);
    }

    public static ShortlistException conflict(Message message) {
        return of(Code.CONFLICT, List.of(message), null);
    }

    /** The work cannot be done now, and may be asked for again. */
    public static ShortlistException busy(String message) {
        return new ShortlistException(Code.BUSY, message);
    }

    public static ShortlistException tooLarge(String message) {
        return new ShortlistException(Code.TOO_LARGE, message);
    }

    public static ShortlistException forbidden(String message) {
        return new ShortlistException(Code.FORBIDDEN, message);
    }

    public static ShortlistException failed(String message) {
        return new ShortlistException(Code.FAILED, message);
    }

    /** Returns the first ShortlistException in the cause chain of {@code failure}, or else a new one that describes the root cause. */
    public static ShortlistException from(Throwable failure) {
        Throwable root = failure;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof ShortlistException explained) {
                return explained;
            }
            root = cause;
        }
        String detail =
                requireNonNullElse(root.getMessage(), "").lines().findFirst().orElse("");
        String remedy = root instanceof OutOfMemoryError
                ? " Give Java more memory, as with SHORTLIST_JAVA_OPTS=-Xmx8g."
                : remedyFor(detail);
        return failed(
                Message.of(root.getClass().getSimpleName() + ": ")
                        .thenServerDetail(detail)
                        .then(remedy),
                failure);
    }

    /** Returns advice to append to a system error, such as a full disk or an HTTP 403, or an empty string if there is none. */
    public static String remedyFor(String detail) {
        if (detail.contains("Status Code: 403")) {
            return ". Check the credentials, and their right to that place.";
        }
        return detail.contains("No space left") || detail.contains("disk is full")
                ? ". The disk is full: free some space, as with shortlist prune."
                : "";
    }

    @Override
    public String getMessage() {
        return message().toString();
    }

    /** Returns the messages of all the problems, one on each line. */
    public Message message() {
        return problems.stream()
                .map(Problem::message)
                .reduce((first, next) -> first.then("\n").then(next))
                .orElseThrow();
    }

    /** The same failure, with these words before each of its messages. */
    public ShortlistException prefixed(String words) {
        return of(
                code,
                problems.stream()
                        .map(Problem::message)
                        .map(Message.of(words)::then)
                        .toList(),
                this);
    }

    /** Returns a copy with every problem attached to {@code field}, and with {@code place}, the location in words, before each message. */
    public ShortlistException at(FieldPath field, String place) {
        return new ShortlistException(
                this,
                code,
                problems.stream().map(problem -> problem.at(field, place)).toList());
    }

    /** Returns a copy in which customer values are not redacted, for a reader who supplied that data. */
    public ShortlistException disclosingValues() {
        return new ShortlistException(
                this, code, problems.stream().map(Problem::disclosingValues).toList());
    }

    public Code code() {
        return code;
    }

    public List<Problem> problems() {
        return problems;
    }
}
