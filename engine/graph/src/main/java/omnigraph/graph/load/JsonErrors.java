package omnigraph.graph.load;

import java.util.regex.Pattern;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import tools.jackson.core.JacksonException;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.core.exc.UnexpectedEndOfInputException;

/** Jackson's complaints, without the parts that only a programmer could act on. */
final class JsonErrors {
    static final String IF_CSV = "If this is CSV, name the type of its rows: with --type, or at /load/csv";

    private static final Pattern ADVICE = Pattern.compile(
            ": enable `.*| \\((not recognized as one|consider enabling|start marker|for \\w+ starting at).*|, from `[^`]*`");

    private JsonErrors() {}

    /** {@code inRecord} is false if the fault lies where a record should start. */
    static GraphException explain(JacksonException failure, boolean inRecord) {
        String original = failure.getOriginalMessage();
        String message;
        if (original.startsWith("Invalid UTF-8")) {
            message = Input.NOT_UTF8;
        } else if (failure instanceof UnexpectedEndOfInputException || original.startsWith("Unexpected end-of-input")) {
            message = "not valid JSON: the record is cut short, or lacks a closing brace";
        } else if (!inRecord && failure instanceof StreamReadException) {
            message = "not valid JSON: a record starts with `{`. " + IF_CSV;
        } else {
            message = "not valid JSON: " + ADVICE.matcher(original).replaceAll("");
        }
        return new GraphException(ErrorCode.INVALID_INPUT, message, failure);
    }
}
