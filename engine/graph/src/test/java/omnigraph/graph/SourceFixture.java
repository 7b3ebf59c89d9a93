package omnigraph.graph;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import omnigraph.graph.external.AllowedBases;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** A graph with places outside it to read from: a folder, and a server on loopback. */
abstract class SourceFixture extends GraphFixture {
    @TempDir
    Path sources;

    /** The method and path of each that the server got. */
    final List<String> requests = new CopyOnWriteArrayList<>();

    private HttpServer server;

    @AfterEach
    void stopServer() {
        if (server != null) {
            server.stop(0);
        }
    }

    String serve(HttpHandler handler) throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0, "/", exchange -> {
            requests.add(exchange.getRequestMethod() + " " + exchange.getRequestURI());
            handler.handle(exchange);
        });
        server.start();
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    static GraphOptions allowing(String... bases) {
        return GraphOptions.defaults().withAllowedBases(AllowedBases.of(List.of(bases)));
    }
}
