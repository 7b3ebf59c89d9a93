package omnigraph.storage.cloud;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProxySelector;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.ChainElement;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManager;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.impl.routing.SystemDefaultRoutePlanner;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.io.entity.EntityTemplate;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/** Single HTTP exchanges on the caller's thread, over pooled connections. It never retries or follows a redirect. */
final class Http {
    private static final int MAX_CONNECTIONS_PER_HOST = 512;
    private static final int MAX_ERROR_BYTES = 16 << 10;
    private static final int CHUNK_BYTES = 128 << 10;
    private static final String CONNECTED = "connected";

    private static final Map<Duration, Http> BY_TIMEOUT = new ConcurrentHashMap<>();
    private static final ScheduledThreadPoolExecutor ALARMS = new ScheduledThreadPoolExecutor(
            1, Thread.ofPlatform().name("store-alarms").daemon().factory());

    static {
        ALARMS.setRemoveOnCancelPolicy(true);
    }

    /** Header names are in lower case. */
    @SuppressWarnings("ArrayRecordComponent")
    record Response(int status, Map<String, String> headers, byte[] body) {}

    /** No connection was made, so the server cannot have seen the request. */
    static final class NotSent extends IOException {
        NotSent(IOException cause) {
            super(cause.getMessage(), cause);
        }
    }

    private final Duration timeout;
    private final PoolingHttpClientConnectionManager pool;
    private final CloseableHttpClient client;

    private Http(Duration timeout) {
        this.timeout = timeout;
        Timeout silence = Timeout.of(timeout);
        pool = PoolingHttpClientConnectionManagerBuilder.create()
                .setMaxConnPerRoute(MAX_CONNECTIONS_PER_HOST)
                .setMaxConnTotal(Integer.MAX_VALUE)
                .setDefaultConnectionConfig(ConnectionConfig.custom()
                        .setConnectTimeout(silence)
                        .setSocketTimeout(silence)
                        .setValidateAfterInactivity(TimeValue.ofSeconds(1))
                        .build())
                .build();
        client = HttpClients.custom()
                .setConnectionManager(pool)
                .setRoutePlanner(new SystemDefaultRoutePlanner(ProxySelector.getDefault()))
                .setDefaultRequestConfig(RequestConfig.custom()
                        .setConnectionRequestTimeout(silence)
                        .setAuthenticationEnabled(false)
                        .setProtocolUpgradeEnabled(false)
                        .build())
                .addExecInterceptorAfter(ChainElement.CONNECT.name(), CONNECTED, (request, scope, chain) -> {
                    scope.clientContext.setAttribute(CONNECTED, true);
                    return chain.proceed(request, scope);
                })
                .evictIdleConnections(TimeValue.ofSeconds(30))
                .setUserAgent("omnigraph")
                .disableAutomaticRetries()
                .disableRedirectHandling()
                .disableContentCompression()
                .disableCookieManagement()
                .disableConnectionState()
                .build();
    }

    /** An exchange fails once the server has neither sent nor taken a byte for {@code timeout}. */
    static Http withTimeout(Duration timeout) {
        return BY_TIMEOUT.computeIfAbsent(timeout, Http::new);
    }

    /** The content of a success goes into {@code target}, if there is one. */
    Response exchange(String method, Signer.Signed signed, @Nullable Body body, @Nullable ByteBuffer target)
            throws IOException {
        var request = new HttpUriRequestBase(method, signed.uri());
        signed.headers().forEach(request::setHeader);
        if (body != null) {
            request.setEntity(new EntityTemplate(body.length(), null, null, out -> send(body, out, request)));
        }
        HttpClientContext context = HttpClientContext.create();
        try {
            return client.execute(request, context, response -> receive(response, target, request));
        } catch (IOException e) {
            // The other pooled connections are probably dead too, and each would cost an attempt to find out.
            pool.closeIdle(TimeValue.ZERO_MILLISECONDS);
            throw context.getAttribute(CONNECTED) == null ? new NotSent(e) : e;
        }
    }

    /** A socket's timeout covers only reads, so an alarm ends a write that the server does not take. */
    private void send(Body body, OutputStream out, HttpUriRequestBase request) throws IOException {
        byte[] chunk = new byte[Math.clamp(body.length(), 1, CHUNK_BYTES)];
        try (InputStream in = body.open()) {
            for (int count = in.read(chunk); count > 0; count = in.read(chunk)) {
                Future<?> alarm = ALARMS.schedule(request::cancel, timeout.toNanos(), NANOSECONDS);
                try {
                    out.write(chunk, 0, count);
                    out.flush();
                } catch (IOException e) {
                    throw request.isCancelled() ? new SocketTimeoutException("Write timed out") : e;
                } finally {
                    alarm.cancel(false);
                }
            }
        }
    }

    private static Response receive(
            ClassicHttpResponse response, @Nullable ByteBuffer target, HttpUriRequestBase request) throws IOException {
        Map<String, String> headers = new HashMap<>();
        for (Header header : response.getHeaders()) {
            headers.put(header.getName().toLowerCase(Locale.ROOT), header.getValue());
        }
        int status = response.getCode();
        HttpEntity entity = response.getEntity();
        byte[] body = new byte[0];
        if (entity != null) {
            InputStream in = entity.getContent();
            if (status >= 300) {
                body = in.readNBytes(MAX_ERROR_BYTES);
            } else if (target == null) {
                body = in.readAllBytes();
            } else {
                fill(target, in);
            }
            if (in.read() >= 0) {
                request.cancel();
            }
        }
        return new Response(status, headers, body);
    }

    private static void fill(ByteBuffer target, InputStream in) throws IOException {
        if (target.hasArray()) {
            int count = in.readNBytes(target.array(), target.arrayOffset() + target.position(), target.remaining());
            target.position(target.position() + count);
            return;
        }
        byte[] chunk = new byte[Math.min(target.remaining(), CHUNK_BYTES)];
        int count;
        while ((count = in.readNBytes(chunk, 0, Math.min(chunk.length, target.remaining()))) > 0) {
            target.put(chunk, 0, count);
        }
    }
}
