package omnigraph.dataplane.monitor;

import io.vertx.core.net.SocketAddress;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.spi.LoggingEventBuilder;

/** One log entry for each request but a probe. */
final class AccessLog implements Observer {
    private static final Logger LOG = LoggerFactory.getLogger(AccessLog.class);

    @Override
    public void ended(Trail trail) {
        if (trail.isProbe()) {
            return;
        }
        LoggingEventBuilder entry = trail.identify(LOG.atInfo())
                .addKeyValue("status", trail.status)
                .addKeyValue("duration_us", trail.nanos / 1_000);
        SocketAddress peer = trail.request.remoteAddress();
        entry = peer == null ? entry : entry.addKeyValue("peer", peer.hostAddress());
        String error = trail.error();
        (error == null ? entry : entry.addKeyValue("error", error)).log("request");
    }
}
