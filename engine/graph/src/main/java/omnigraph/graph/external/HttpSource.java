package omnigraph.graph.external;

import com.google.common.base.Suppliers;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Flow;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** The body of one GET. The JDK's own stream would wait forever for a server that falls silent. */
final class HttpSource extends InputStream {
    private static final int OK = 200;

    /** How many batches may arrive before they are read. */
    private static final int READ_AHEAD = 16;

    /** Shared, so that a load of many references reuses its connections. */
    private static final Supplier<HttpClient> PROBER = Suppliers.memoize(HttpSource::newClient);

    private sealed interface Arrival {
        record Bytes(List<ByteBuffer> buffers, Flow.Subscription more) implements Arrival {}

        record End() implements Arrival {}

        record Cut(Throwable cause) implements Arrival {}
    }

    private final HttpClient client;
    private final Duration idle;
    private final BlockingQueue<Arrival> arrivals = new LinkedBlockingQueue<>();
    private Iterator<ByteBuffer> batch = Collections.emptyIterator();
    private ByteBuffer current = ByteBuffer.allocate(0);

    private HttpSource(Duration idle) {
        this.idle = idle;
        this.client = newClient();
    }

    /** Any answer to a HEAD but 200 is left to a GET to settle, since some servers take no HEAD. */
    static void probe(Location source, Duration idle) throws IOException {
        var head = HttpRequest.newBuilder(URI.create(source.toString())).HEAD().timeout(idle);
        if (send(PROBER.get(), head.build(), HttpResponse.BodyHandlers.discarding())
                        .statusCode()
                != OK) {
            open(source, idle).bytes().close();
        }
    }

    static Content open(Location source, Duration idle) throws IOException {
        HttpSource body = new HttpSource(idle);
        try {
            return new Content(body, body.get(URI.create(source.toString())));
        } catch (IOException | RuntimeException failure) {
            body.close();
            throw failure;
        }
    }

    @Override
    public int read() throws IOException {
        return hasBytes() ? Byte.toUnsignedInt(current.get()) : -1;
    }

    @Override
    public int read(byte[] target, int from, int length) throws IOException {
        if (length > 0 && !hasBytes()) {
            return -1;
        }
        int count = Math.min(length, current.remaining());
        current.get(target, from, count);
        return count;
    }

    @Override
    public void close() {
        client.shutdownNow();
    }

    /** Returns the length of the body, or a negative number if it comes in chunks. */
    private long get(URI uri) throws IOException {
        var response = send(
                client, HttpRequest.newBuilder(uri).timeout(idle).build(), HttpResponse.BodyHandlers.ofPublisher());
        response.body().subscribe(new Receiver());
        int status = response.statusCode();
        if (status != OK) {
            throw new IOException(
                    "the server answered " + status + (status / 100 == 3 ? ", and redirects are not followed" : ""));
        }
        HttpHeaders headers = response.headers();
        if (!headers.firstValue("Content-Encoding").orElse("identity").equalsIgnoreCase("identity")) {
            throw new IOException("the server sent it with a Content-Encoding, which was not asked for");
        }
        long length = headers.firstValueAsLong("Content-Length").orElse(-1);
        if (length < 0 && !headers.firstValue("Transfer-Encoding").orElse("").equalsIgnoreCase("chunked")) {
            throw new IOException("the server sent neither a length nor chunks, so a cut body would look whole");
        }
        return length;
    }

    private boolean hasBytes() throws IOException {
        while (!current.hasRemaining()) {
            if (batch.hasNext()) {
                current = batch.next();
                continue;
            }
            switch (await()) {
                case Arrival.Bytes(var buffers, var more) -> {
                    batch = buffers.iterator();
                    more.request(1);
                }
                case Arrival.End end -> {
                    arrivals.add(end);
                    return false;
                }
                case Arrival.Cut cut -> {
                    arrivals.add(cut);
                    throw new IOException("its body was cut short", cut.cause);
                }
            }
        }
        return true;
    }

    private Arrival await() throws IOException {
        try {
            Arrival arrival = arrivals.poll(TimeUnit.NANOSECONDS.convert(idle), TimeUnit.NANOSECONDS);
            if (arrival == null) {
                throw silence();
            }
            return arrival;
        } catch (InterruptedException _) {
            throw interruption();
        }
    }

    private static HttpClient newClient() {
        return HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .followRedirects(HttpClient.Redirect.NEVER)
                .build();
    }

    private static <T> HttpResponse<T> send(HttpClient client, HttpRequest request, HttpResponse.BodyHandler<T> body)
            throws IOException {
        try {
            return client.send(request, body);
        } catch (HttpTimeoutException _) {
            throw silence();
        } catch (IllegalArgumentException _) {
            throw new IOException("the server's answer is not valid HTTP");
        } catch (InterruptedException _) {
            throw interruption();
        }
    }

    private static IOException silence() {
        return new IOException("the server sent nothing within stream_idle_seconds");
    }

    private static IOException interruption() {
        Thread.currentThread().interrupt();
        return new InterruptedIOException("the thread was interrupted");
    }

    @SuppressWarnings("NullAway.Init")
    private final class Receiver implements Flow.Subscriber<List<ByteBuffer>> {
        private Flow.Subscription subscription;

        @Override
        public void onSubscribe(Flow.Subscription given) {
            subscription = given;
            given.request(READ_AHEAD);
        }

        @Override
        public void onNext(List<ByteBuffer> buffers) {
            arrivals.add(new Arrival.Bytes(buffers, subscription));
        }

        @Override
        public void onError(Throwable cause) {
            arrivals.add(new Arrival.Cut(cause));
        }

        @Override
        public void onComplete() {
            arrivals.add(new Arrival.End());
        }
    }
}
