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
 * @param problem the call, the object and what went wrong
 * @param doubted an attempt, this one or an earlier, may have taken effect without our hearing of it
 */
@SuppressWarnings("ArrayRecordComponent")
record Answer(
        int status,
        Map<String, String> headers,
        byte[] body,
        @Nullable FailureClass failure,
        String problem,
        boolean doubted) {

    static Answer none(FailureClass failure, String problem) {
        return new Answer(0, Map.of(), new byte[0], failure, problem, failure == FailureClass.UNKNOWN);
    }

    boolean succeeded() {
        return failure == null;
    }

    Answer afterDoubt() {
        return new Answer(status, headers, body, failure, problem, true);
    }

    /** This, if it succeeded. No refusal of a later attempt settles the doubt about an earlier one. */
    Answer orThrow() {
        if (failure != null) {
            throw doubted ? unknown() : failure.failure(problem, null);
        }
        return this;
    }

    GraphException unknown() {
        return FailureClass.UNKNOWN.failure(problem + "; it may have taken effect", null);
    }

    String header(String name) {
        String value = headers.get(name);
        if (value == null) {
            throw Settings.wrong("the store's answer lacks the header " + name);
        }
        return value;
    }
}
