package omnigraph.storage.cloud;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import javax.net.ssl.SSLPeerUnverifiedException;
import omnigraph.compiler.error.GraphException;
import omnigraph.storage.store.FailureClass;
import org.jspecify.annotations.Nullable;

/** Sends calls to one bucket: signs, classifies, counts and retries them. */
final class Transport {
    private static final int MAX_ATTEMPTS = 6;

    /** The first pause is this fraction of the timeout, 50 ms by default, and each is twice the one before. */
    private static final int PAUSES_PER_TIMEOUT = 200;

    private final String bucket;
    private final Signer signer;
    private final Traffic traffic;
    private final Duration timeout;
    private final Http http;

    Transport(String bucket, Signer signer, Traffic traffic, Duration timeout) {
        this.bucket = bucket;
        this.signer = signer;
        this.traffic = traffic;
        this.timeout = timeout;
        this.http = Http.withTimeout(timeout);
    }

    /** For a call that does no harm if it takes effect twice. */
    Answer send(Call call) {
        return retry(
                call, answer -> answer.failure() == FailureClass.TRANSIENT || answer.failure() == FailureClass.UNKNOWN);
    }

    /** Tries again only after attempts that are known to have done nothing. */
    Answer sendAtMostOnce(Call call) {
        return retry(call, answer -> answer.failure() == FailureClass.TRANSIENT);
    }

    Answer attempt(Call call) {
        long began = System.nanoTime();
        ByteBuffer target = call.target == null ? null : call.target.slice();
        Answer answer = exchange(call, target);
        int filled = target != null && answer.succeeded() ? target.position() : 0;
        if (call.target != null) {
            call.target.position(call.target.position() + filled);
        }
        long bytes = (call.body == null ? 0 : call.body.length()) + answer.body().length + filled;
        traffic.record(
                new Traffic.Request(call.operation, call.key, answer.failure(), bytes, System.nanoTime() - began));
        return answer;
    }

    /** The same, outside the traffic of the bucket. */
    Transport unobserved() {
        return new Transport(bucket, signer, new Traffic(), timeout);
    }

    String place(String key) {
        return bucket + "/" + key;
    }

    /** No attempt starts later than one and a half timeouts after the first, so a silent store is asked twice. */
    private Answer retry(Call call, Predicate<Answer> worthRetrying) {
        long lastStart = System.nanoTime() + timeout.toNanos() * 3 / 2;
        Answer answer = attempt(call);
        boolean wasReceived = false;
        for (int attempts = 1; attempts < MAX_ATTEMPTS && worthRetrying.test(answer); attempts++) {
            long longest = (timeout.toNanos() / PAUSES_PER_TIMEOUT) << (attempts - 1);
            long pause = ThreadLocalRandom.current().nextLong(longest / 2, longest);
            if (System.nanoTime() + pause - lastStart > 0 || !sleep(pause)) {
                break;
            }
            wasReceived |= answer.status() != 0;
            Answer next = attempt(call);
            // An answer such as "slow down" is no promise that the request did nothing.
            boolean mayHaveMetItself = wasReceived && next.failure() == FailureClass.PRECONDITION;
            answer = answer.doubted() || mayHaveMetItself ? next.afterDoubt() : next;
        }
        return answer;
    }

    private Answer exchange(Call call, @Nullable ByteBuffer target) {
        try {
            return judge(call, http.exchange(call.method, signer.sign(call), call.body, target));
        } catch (Http.NotSent e) {
            return unanswered(call, isUntrusted(e) ? FailureClass.CONFIGURATION : FailureClass.TRANSIENT, e);
        } catch (IOException e) {
            return unanswered(call, Refusals.undecided(call), e);
        } catch (UncheckedIOException e) {
            // Our copy of the body could not be read, so the store never had all of it.
            return unanswered(call, FailureClass.PERMANENT, e);
        } catch (GraphException e) {
            FailureClass failure = FailureClass.of(e);
            return unanswered(call, failure == null ? FailureClass.CONFIGURATION : failure, e);
        }
    }

    private Answer judge(Call call, Http.Response response) {
        int status = response.status();
        String code = Refusals.code(call, status, response.headers(), response.body());
        FailureClass failure = Refusals.classify(call, status, code);
        String reason = failure == null ? "" : ("the store answered " + status + " " + code).strip();
        return new Answer(
                status,
                response.headers(),
                response.body(),
                failure,
                action(call),
                reason,
                failure == FailureClass.UNKNOWN);
    }

    private Answer unanswered(Call call, FailureClass failure, Exception cause) {
        return Answer.none(
                failure, action(call), Objects.requireNonNullElse(cause.getMessage(), "the connection failed"));
    }

    private String action(Call call) {
        String verb = switch (call.operation) {
            case GET, HEAD -> "read";
            case LIST -> "list";
            case CREATE, REPLACE, UPLOAD -> "write";
            case DELETE -> "delete";
        };
        return verb + " " + place(call.key);
    }

    private static boolean isUntrusted(@Nullable Throwable failure) {
        return failure != null
                && (failure instanceof CertificateException
                        || failure instanceof SSLPeerUnverifiedException
                        || isUntrusted(failure.getCause()));
    }

    /** False if the thread was interrupted. */
    private static boolean sleep(long nanos) {
        try {
            Thread.sleep(Duration.ofNanos(nanos));
            return true;
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
