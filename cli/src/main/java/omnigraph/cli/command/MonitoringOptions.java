package omnigraph.cli.command;

import java.net.InetSocketAddress;
import omnigraph.cli.server.Address;
import omnigraph.dataplane.monitor.Monitoring;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What a server reports to its operator. */
final class MonitoringOptions {
    @Option(
            names = "--metrics-bind",
            paramLabel = "HOST:PORT",
            converter = Address.Parser.class,
            defaultValue = "${env:OMNIGRAPH_METRICS_BIND}",
            description = "Serve Prometheus metrics at /metrics there, to anyone who can connect.")
    @Nullable
    Address metrics;

    @Option(names = "--access-log", description = "Log every request.")
    boolean accessLog;

    Monitoring monitoring() {
        return new Monitoring(
                metrics == null ? null : InetSocketAddress.createUnresolved(metrics.host(), metrics.port()),
                accessLog || ServeCommand.isOn("OMNIGRAPH_ACCESS_LOG"),
                System.getenv());
    }
}
