package omnigraph.bench.reads;

import io.vertx.core.Context;
import io.vertx.core.Deployable;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import java.io.IOException;
import omnigraph.bench.Child;
import omnigraph.bench.Target;
import omnigraph.bench.Workspace;

/** The ceiling for a point read: a handler on every core that takes the request's body and returns a constant. */
public record BareVertx(int port, Buffer reply) implements Deployable {

    public static final String NAME = "bare Vert.x";
    public static final Target TARGET = new Target(0.5, Target.Also.NOTHING);

    /** Starts one that gives a reply of ours to the same requests. The caller closes the route's server. */
    public static HttpReader answeringAs(HttpReader ours) throws IOException, InterruptedException {
        int port = Workspace.freePort();
        String reply = ours.reply(Work.POINT, 0).toString();
        var command = Child.java("", BareVertx.class, Integer.toString(port), reply);
        return ours.at(Child.listening("bare-vertx", command, port), port);
    }

    /** Takes the port and the reply. */
    public static void main(String[] args) {
        int cores = Runtime.getRuntime().availableProcessors();
        Vertx.vertx(new VertxOptions().setEventLoopPoolSize(cores).setPreferNativeTransport(true))
                .deployVerticle(
                        () -> new BareVertx(Integer.parseInt(args[0]), Buffer.buffer(args[1])),
                        new DeploymentOptions().setInstances(cores))
                .await();
    }

    @Override
    public Future<?> deploy(Context context) {
        return context.owner()
                .createHttpServer()
                .requestHandler(request -> request.body()
                        .onSuccess(_ -> request.response()
                                .putHeader(HttpHeaders.CONTENT_TYPE, "application/json")
                                .end(reply)))
                .listen(port, "127.0.0.1");
    }
}
