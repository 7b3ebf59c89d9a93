package omnigraph.cli.http;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.io.HttpClientConnection;
import org.apache.hc.core5.http.io.ResponseOutOfOrderStrategy;
import org.apache.hc.core5.util.Timeout;

/** Stops an upload that the server has refused on the way. A look takes a millisecond, so they are spaced out. */
final class EarlyAnswers implements ResponseOutOfOrderStrategy {
    private static final long BETWEEN_LOOKS_NANOS = Duration.ofMillis(100).toNanos();

    private volatile long lastSilenceNanos = System.nanoTime();

    /** Once true it stays so, which also keeps back the last chunk that would make the body look whole. */
    @Override
    public boolean isEarlyResponseDetected(
            ClassicHttpRequest request, HttpClientConnection connection, InputStream in, long sent, long next)
            throws IOException {
        if (!request.containsHeader(HttpHeaders.EXPECT) || System.nanoTime() - lastSilenceNanos < BETWEEN_LOOKS_NANOS) {
            return false;
        }
        if (connection.isDataAvailable(Timeout.ONE_MILLISECOND)) {
            return true;
        }
        lastSilenceNanos = System.nanoTime();
        return false;
    }
}
