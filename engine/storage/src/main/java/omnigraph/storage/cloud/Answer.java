package omnigraph.storage.cloud;

import java.util.Map;
import omnigraph.compiler.error.GraphException;
import omnigraph.storage.store.FailureClass;
import org.jspecify.annotations.Nullable;

/**
 * How a call ended.
 *
 * @param status zero if no whole response came
 * @param headers by their names in lower case
 * @param action what was asked for, such as "read s3://depot/a"
 * @param reason what went wrong, if anything
 * @param doubted an attempt, this one or an earlier, may have taken effect without our hearing of it
 */
@SuppressWarnings("ArrayRecordComponent")
record Answer(
        int status,
        Map<String, String> headers,
        byte[] body,
        @Nullable FailureClass failure,
        String action,
        String reason,
        boolean doubted) {

    static Answer none(FailureClass failure, String action, String reason) {
        return new Answer(0, Map.of(), new byte[0], failure, action, reason, failure == FailureClass.UNKNOWN);
    }

    boolean succeeded() {
        return failure == null;
    }

    String problem() {
        return "cannot %s: %s".formatted(action, reason);
    }

    Answer afterDoubt() {
        return new Answer(status, headers, body, failure, action, reason, true);
    }

    /** This, if it succeeded. No refusal of a later attempt settles the doubt about an earlier one. */
    Answer orThrow() {
        if (failure != null) {
            throw doubted ? unknown() : failure.failure(problem(), null);
        }
        return this;
    }

    GraphException unknown() {
        return FailureClass.UNKNOWN.failure(problem() + "; it may have taken effect", null);
    }

    String header(String name) {
        String value = headers.get(name);
        if (value == null) {
            throw Settings.wrong("the store's answer lacks the header " + name);
        }
        return value;
    }
}
