package dev.shortlist.service;

import dev.shortlist.Message;
import dev.shortlist.ShortlistException;
import java.util.List;

/** A failure as RFC 9457 has it, for REST and for {@code --json}. */
public record ProblemDocument(String type, String title, int status, String detail, List<String> errors) {

    public static ProblemDocument of(ShortlistException failure, Message.Clearance clearance) {
        return of(
                statusOf(failure),
                failure.problems().stream()
                        .map(problem -> problem.message().shownWith(clearance))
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

    public static ProblemDocument of(int status, List<String> problems) {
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
        return new ProblemDocument("about:blank", title, status, String.join("\n", problems), problems);
    }
}
