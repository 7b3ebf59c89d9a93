package omnigraph.dataplane;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import omnigraph.admission.Limits;
import omnigraph.dataplane.monitor.Monitoring;
import omnigraph.policy.Policy;
import omnigraph.storage.Root;

/** Starts servers in the two steps that a process takes. */
abstract class MonitoredFixture extends ServerFixture {
    static final Monitoring METRICS =
            new Monitoring(InetSocketAddress.createUnresolved("127.0.0.1", 0), false, Map.of());

    Server listening(Monitoring monitoring, Limits limits, Root root) {
        var config = new ServerConfig("127.0.0.1", 0, TestServer.TOKENS, List.of(), limits, Exposure.DEFAULT);
        return closing(Server.listen(config, monitoring, root, 1));
    }

    Server serving(Server listening) {
        listening.serve(List.of(new ServedGraph("bikes", graph, Policy.parse(TestServer.POLICY, "policy.yaml"))), null);
        return listening;
    }

    /** Each sample, by its name and labels. */
    static Map<String, Double> scrape(Server at) throws IOException {
        try (var client = new Client(at.metricsPort().orElseThrow(), null)) {
            return client.get("/metrics")
                    .body()
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .collect(Collectors.toMap(
                            line -> line.substring(0, line.lastIndexOf(' ')),
                            line -> Double.valueOf(line.substring(line.lastIndexOf(' ')))));
        }
    }
}
