package omnigraph.graph.load;

import java.util.regex.Pattern;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import tools.jackson.core.JacksonException;
import tools.jackson.core.exc.UnexpectedEndOfInputException;

/** Jackson's complaints, without the parts that only a programmer could act on. */
final class JsonErrors {
    private static final Pattern ADVICE = Pattern.compile(
            ": enable `.*| \\((not recognized as one|consider enabling|start marker|for \\w+ starting at).*|, from `[^`]*`");

    private JsonErrors() {}

    static GraphException explain(JacksonException failure) {
        String original = failure.getOriginalMessage();
        String message;
        if (original.startsWith("Invalid UTF-8")) {
            message = Input.NOT_UTF8;
        } else if (failure instanceof UnexpectedEndOfInputException || original.startsWith("Unexpected end-of-input")) {
            message = "not valid JSON: the record is cut short, or lacks a closing brace";
        } else {
            message = "not valid JSON: " + ADVICE.matcher(original).replaceAll("");
        }
        return new GraphException(ErrorCode.INVALID_INPUT, message, failure);
    }
}
