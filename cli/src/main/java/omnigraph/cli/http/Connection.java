package omnigraph.cli.http;

import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Objects;
import javax.net.ssl.SSLException;
import omnigraph.cli.Environment;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.dataplane.Release;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.util.Timeout;

/** Sends requests to one server, from any number of threads. Failures are thrown as {@link GraphException}. */
public final class Connection implements AutoCloseable {
    private static final String CONTRACT = "Omnigraph-Http-Api";
    private static final String PATIENCE_VARIABLE = "OMNIGRAPH_SERVER_TIMEOUT_SECONDS";
    private static final Duration READ_PATIENCE = Duration.ofMinutes(5), WRITE_PATIENCE = Duration.ofHours(1);
    /** Conflicts make the largest errors. */
    private static final int ERROR_MAX_BYTES = 64 << 20;

    private final Endpoint endpoint;
    private final CloseableHttpClient client;
    private final Duration readPatience = patience(READ_PATIENCE), writePatience = patience(WRITE_PATIENCE);

    /** Connects only when it first sends. */
    public Connection(Endpoint endpoint) {
        this.endpoint = endpoint;
        this.client = Clients.create();
    }

    /** For a route of the HTTP contract. An error that the server sends is thrown as a {@link Refusal}. */
    public Response call(Request request) {
        Response response = send(request.header(CONTRACT, Release.HTTP_CONTRACT));
        boolean isOurs = Release.HTTP_CONTRACT.equals(response.header(CONTRACT));
        if (isOurs && response.status() < 400 && response.showsItsEnd()) {
            return response;
        }
        try (response) {
            Refusal refusal =
                    response.header(CONTRACT) == null ? null : Refusal.of(response.readNBytes(ERROR_MAX_BYTES));
            throw refusal != null ? refusal : foreign(request, response);
        } catch (IOException e) {
            throw lost(request, e);
        }
    }

    /** Returns whatever answers, with any status. */
    public Response send(Request request) {
        URI url = request.at(endpoint.url());
        String token = endpoint.token().get();
        var http = new HttpUriRequestBase(request.method, url);
        request.header("Authorization", token == null ? null : "Bearer " + token);
        request.headers.forEach(http::setHeader);
        http.setEntity(request.body);
        if (request.body instanceof Upload upload) {
            upload.belongsTo(http);
        }
        http.setConfig(RequestConfig.custom()
                .setResponseTimeout(Timeout.of(
                        Objects.requireNonNullElse(request.patience, request.writes ? writePatience : readPatience)))
                .setAuthenticationEnabled(false)
                .setProtocolUpgradeEnabled(false)
                .build());
        var context = HttpClientContext.create();
        try {
            return new Response(client.executeOpen(null, http, context), http, cause -> cut(request, cause));
        } catch (IOException e) {
            throw Clients.hasConnected(context) ? lost(request, e) : unreachable(e);
        }
    }

    @Override
    public void close() {
        client.close(CloseMode.IMMEDIATE);
    }

    private GraphException unreachable(IOException cause) {
        return new GraphException(
                cause instanceof SSLException ? ErrorCode.INVALID_INPUT : ErrorCode.UNAVAILABLE,
                "cannot connect to %s: %s".formatted(endpoint, cause.getMessage()),
                cause);
    }

    /** The failure of a request that was sent, and got no usable answer. */
    public GraphException lost(Request request, IOException cause) {
        return unanswered(request, "no answer came from %s (%s)".formatted(endpoint, cause.getMessage()));
    }

    private GraphException cut(Request request, IOException cause) {
        String what = "the answer from %s was cut short (%s)".formatted(endpoint, cause.getMessage());
        return request.writes ? unanswered(request, what) : new GraphException(ErrorCode.STORAGE_FAILED, what, cause);
    }

    /** A proxy, or some other service, has answered. */
    public GraphException foreign(Request request, Response response) {
        int status = response.status();
        String what = "%s answered with status %d, and not as a server of contract %s does"
                .formatted(endpoint, status, Release.HTTP_CONTRACT);
        if (status / 100 == 3) {
            return GraphException.invalidInput(
                    "%s redirects to %s; redirects are not followed".formatted(endpoint, response.header("Location")));
        }
        if (status == 429) {
            return new GraphException(ErrorCode.OVERLOADED, what);
        }
        return status >= 500 || (status < 300 && request.writes)
                ? unanswered(request, what)
                : GraphException.invalidInput(what);
    }

    private static GraphException unanswered(Request request, String what) {
        return request.writes && !(request.body instanceof Upload upload && !upload.mayBeWhole())
                ? new GraphException(ErrorCode.COMMIT_UNKNOWN, what + "; the write may or may not have been made")
                : new GraphException(ErrorCode.UNAVAILABLE, what);
    }

    private static Duration patience(Duration usual) {
        String seconds = Environment.get(PATIENCE_VARIABLE);
        if (seconds != null && !seconds.matches("[1-9][0-9]{0,5}")) {
            throw GraphException.invalidInput(PATIENCE_VARIABLE + " must be a whole number from 1 to 999999");
        }
        return seconds == null ? usual : Duration.ofSeconds(Long.parseLong(seconds));
    }
}
