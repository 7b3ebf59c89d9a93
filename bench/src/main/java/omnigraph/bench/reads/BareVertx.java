package omnigraph.bench.reads;

import io.vertx.core.Deployable;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;

/** The ceiling for a point read: a handler on every core that takes the request's body and returns a constant. */
public final class BareVertx {
    private BareVertx() {}

    /** Takes the port and the reply. */
    public static void main(String[] args) {
        int cores = Runtime.getRuntime().availableProcessors();
        Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(cores).setPreferNativeTransport(true));
        Buffer reply = Buffer.buffer(args[1]);
        Deployable server = _ -> vertx.createHttpServer()
                .requestHandler(request -> request.body()
                        .onSuccess(_ -> request.response()
                                .putHeader(HttpHeaders.CONTENT_TYPE, "application/json")
                                .end(reply)))
                .listen(Integer.parseInt(args[0]), "127.0.0.1");
        vertx.deployVerticle(() -> server, new DeploymentOptions().setInstances(cores))
                .await();
    }
}
