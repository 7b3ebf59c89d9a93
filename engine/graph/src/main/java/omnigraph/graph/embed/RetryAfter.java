package omnigraph.graph.embed;

import java.net.http.HttpHeaders;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;

/** The header by which a server asks for a pause. */
final class RetryAfter {
    private RetryAfter() {}

    /** Not positive if it is absent, unreadable or past. */
    static Duration of(HttpHeaders headers) {
        String value = headers.firstValue("Retry-After").orElse("0");
        if (value.matches("\\d{1,9}")) {
            return Duration.ofSeconds(Long.parseLong(value));
        }
        try {
            return Duration.between(Instant.now(), DateTimeFormatter.RFC_1123_DATE_TIME.parse(value, Instant::from));
        } catch (DateTimeParseException _) {
            return Duration.ZERO;
        }
    }
}
