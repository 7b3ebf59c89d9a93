package omnigraph.storage.cloud;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import omnigraph.storage.store.FailureClass;
import org.jspecify.annotations.Nullable;

/** What the responses of both providers mean. */
final class Refusals {
    private static final Pattern ERROR = Pattern.compile("(?s)<Error[ >].*?<Code>([\\w.]{1,64})</Code>");

    private Refusals() {}

    /** The error code, or nothing. The text beside it is never used, since it can quote credentials. */
    static String code(Call call, int status, Map<String, String> headers, byte[] body) {
        // S3 can fail to finish an upload after it has sent 200.
        if (status < 300 && !call.method.equals("POST")) {
            return "";
        }
        Matcher error = ERROR.matcher(new String(body, ISO_8859_1));
        return error.find() ? error.group(1) : headers.getOrDefault("x-ms-error-code", "");
    }

    /** Null for a success. */
    static @Nullable FailureClass classify(Call call, int status, String code) {
        return switch (code) {
            case "NoSuchKey", "BlobNotFound", "NoSuchUpload" -> FailureClass.NOT_FOUND;
            case "PreconditionFailed", "BlobAlreadyExists", "ConditionNotMet" -> FailureClass.PRECONDITION;
            case "SlowDown", "ServerBusy", "RequestTimeout", "ConditionalRequestConflict", "OperationAborted" ->
                FailureClass.TRANSIENT;
            case "AccessDenied",
                    "AuthorizationHeaderMalformed",
                    "ExpiredToken",
                    "InvalidToken",
                    "InvalidBucketName",
                    "InvalidAuthenticationInfo" -> FailureClass.CONFIGURATION;
            default -> byStatus(call, status, !code.isEmpty());
        };
    }

    /** For a request that was sent, to which the store gave no verdict. */
    static FailureClass undecided(Call call) {
        return call.changesAnything() ? FailureClass.UNKNOWN : FailureClass.TRANSIENT;
    }

    private static @Nullable FailureClass byStatus(Call call, int status, boolean coded) {
        boolean bareHead = call.method.equals("HEAD") && !coded;
        return switch (status) {
            case 200, 201, 202, 204, 206 -> coded ? undecided(call) : null;
            // A range that starts past the end holds no bytes.
            case 416 -> null;
            // Any other 404 is about the bucket, or comes from a server that is no store. It must not read as absence.
            case 404 -> bareHead ? FailureClass.NOT_FOUND : FailureClass.CONFIGURATION;
            case 400 -> bareHead ? FailureClass.CONFIGURATION : FailureClass.PERMANENT;
            case 301, 302, 307, 308, 401, 403, 405, 407, 501 -> FailureClass.CONFIGURATION;
            case 409 -> coded ? FailureClass.PERMANENT : FailureClass.TRANSIENT;
            case 412 -> coded ? FailureClass.PERMANENT : FailureClass.PRECONDITION;
            case 408, 429 -> FailureClass.TRANSIENT;
            default -> status >= 500 ? undecided(call) : FailureClass.PERMANENT;
        };
    }
}
