package omnigraph.cli.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.impl.ChainElement;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.ManagedHttpClientConnectionFactory;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.ssl.DefaultClientTlsStrategy;
import org.apache.hc.client5.http.ssl.TlsSocketStrategy;
import org.apache.hc.core5.http.config.CharCodingConfig;
import org.apache.hc.core5.http.impl.io.HttpRequestExecutor;
import org.apache.hc.core5.http.io.SocketConfig;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;

/** Sets up Apache HttpClient. The JDK's client repeats a request whose connection closed, and is slower to start. */
final class Clients {
    private static final Timeout CONNECTING = Timeout.ofSeconds(10);
    /** A server's leave to send that came later would pass for an early answer. */
    private static final Timeout CONTINUING = Timeout.ofSeconds(30);

    private static final int CONNECTIONS_MAX = 64;
    private static final String CONNECTED = "omnigraph.connected";

    private Clients() {}

    static CloseableHttpClient create() {
        return HttpClients.custom()
                .setConnectionManager(PoolingHttpClientConnectionManagerBuilder.create()
                        .setTlsSocketStrategy(tlsWhenNeeded())
                        .setConnectionFactory(ManagedHttpClientConnectionFactory.builder()
                                .responseOutOfOrderStrategy(new EarlyAnswers())
                                .charCodingConfig(CharCodingConfig.custom()
                                        .setCharset(ISO_8859_1)
                                        .build())
                                .build())
                        .setMaxConnPerRoute(CONNECTIONS_MAX)
                        .setMaxConnTotal(CONNECTIONS_MAX)
                        .setDefaultSocketConfig(SocketConfig.custom()
                                .setSoTimeout(CONNECTING)
                                .setSoKeepAlive(true)
                                .build())
                        .setDefaultConnectionConfig(ConnectionConfig.custom()
                                .setConnectTimeout(CONNECTING)
                                .setValidateAfterInactivity(TimeValue.ofSeconds(1))
                                .build())
                        .build())
                .addExecInterceptorAfter(ChainElement.CONNECT.name(), CONNECTED, (request, scope, chain) -> {
                    scope.clientContext.setAttribute(CONNECTED, true);
                    return chain.proceed(request, scope);
                })
                .setRequestExecutor(HttpRequestExecutor.builder()
                        .withWaitForContinue(CONTINUING)
                        .build())
                .setUserAgent("omnigraph")
                .disableAutomaticRetries()
                .disableRedirectHandling()
                .disableContentCompression()
                .disableCookieManagement()
                .disableConnectionState()
                .disableAuthCaching()
                .build();
    }

    /** Until then, no byte of the request has left. */
    static boolean hasConnected(HttpContext context) {
        return context.getAttribute(CONNECTED) != null;
    }

    /** Reading the JDK's authorities takes longer than a request over plain HTTP. */
    private static TlsSocketStrategy tlsWhenNeeded() {
        return (socket, host, port, attachment, context) ->
                DefaultClientTlsStrategy.createDefault().upgrade(socket, host, port, attachment, context);
    }
}
