package dev.shortlist.service;

import dev.shortlist.FieldPath;
import dev.shortlist.Message;
import dev.shortlist.Problem;
import dev.shortlist.ShortlistException;
import java.util.List;
import java.util.function.Function;

/** An RFC 9457 problem details document, which reports a failure over REST and with {@code --json}. */
public record ProblemDocument(
        String type, String title, int status, String detail, List<String> errors, List<FieldError> fields) {
    /** One of the errors, with the JSON pointer to the key of the request that it is about. */
    public record FieldError(String pointer, String detail) {}

    public static ProblemDocument of(ShortlistException failure, Function<Message, String> wording) {
        return of(
                statusOf(failure),
                failure.problems().stream().map(Problem::message).map(wording).toList(),
                failure.problems().stream()
                        .filter(problem -> !problem.field().equals(FieldPath.DOCUMENT))
                        .map(problem -> new FieldError(problem.field().pointer(), wording.apply(problem.atField())))
                        .toList());
    }

    public static int statusOf(ShortlistException failure) {
        return switch (failure.code()) {
            case INVALID -> 400;
            case FORBIDDEN -> 403;
            case NOT_FOUND -> 404;
            case CONFLICT -> 409;
            case OUTDATED -> 412;
            case TOO_LARGE -> 413;
            case BUSY -> 429;
            case FAILED -> 500;
        };
    }

    public static ProblemDocument of(int status, List<String> problems, List<FieldError> fields) {
        String title = switch (status) {
            case 401 -> "Unauthorized";
            case 403 -> "Forbidden";
            case 404 -> "Not Found";
            case 405 -> "Method Not Allowed";
            case 409 -> "Conflict";
            case 412 -> "Precondition Failed";
            case 413 -> "Content Too Large";
            case 429 -> "Too Many Requests";
            default -> status < 500 ? "Bad Request" : "Internal Server Error";
        };
        return new ProblemDocument("about:blank", title, status, String.join("\n", problems), problems, fields);
    }
}
