package omnigraph.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import omnigraph.storage.Ports;
import omnigraph.storage.Programs;

/** A real proxy on loopback, run from its file in conf/. Closing it kills it. */
record Balancer(Process process, int port, Path logFile) implements AutoCloseable {
    enum Kind {
        HAPROXY {
            @Override
            ProcessBuilder command(Path folder, int port, List<Integer> replicas) {
                var haproxy = new ProcessBuilder(
                        Programs.require("haproxy").toString(),
                        "-db",
                        "-f",
                        Omnigraph.PROJECT.resolve("conf/haproxy.cfg").toString());
                haproxy.environment().put("LISTEN", LOOPBACK + port);
                for (int i = 0; i < replicas.size(); i++) {
                    haproxy.environment().put("REPLICA_" + (i + 1), LOOPBACK + replicas.get(i));
                }
                return haproxy;
            }
        },
        NGINX {
            @Override
            ProcessBuilder command(Path folder, int port, List<Integer> replicas) throws IOException {
                String example = Files.readString(Omnigraph.PROJECT.resolve("conf/nginx.conf"))
                        .replace(LOOPBACK + 8080, LOOPBACK + port)
                        .replace(
                                "/var/log/nginx/omnigraph.log",
                                folder.resolve(LOG).toString());
                for (int i = 0; i < replicas.size(); i++) {
                    example = example.replace(LOOPBACK + (8081 + i), LOOPBACK + replicas.get(i));
                }
                Path main = Files.writeString(folder.resolve("nginx.conf"), """
                        daemon off;
                        master_process off;
                        pid nginx.pid;
                        events {}
                        http {
                            access_log off;
                            client_body_temp_path tmp; proxy_temp_path tmp;
                            fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
                            %s
                        }
                        """.formatted(example));
                return new ProcessBuilder(
                        Programs.require("nginx").toString(),
                        "-e",
                        "stderr",
                        "-p",
                        folder.toString(),
                        "-c",
                        main.toString());
            }
        };

        abstract ProcessBuilder command(Path folder, int port, List<Integer> replicas) throws IOException;

        /** Before three replicas on these ports. Returns once it listens. */
        Balancer start(Path parent, List<Integer> replicas) throws IOException, InterruptedException {
            Path folder = Files.createTempDirectory(parent, "proxy");
            int port = Ports.free();
            Process process = command(folder, port, replicas)
                    .redirectErrorStream(true)
                    .redirectOutput(
                            ProcessBuilder.Redirect.appendTo(folder.resolve(LOG).toFile()))
                    .start();
            var balancer = new Balancer(process, port, folder.resolve(LOG));
            while (!balancer.listens()) {
                assertThat(process.isAlive()).as(balancer.log()).isTrue();
                Thread.sleep(10);
            }
            return balancer;
        }
    }

    private static final String LOOPBACK = "127.0.0.1:", LOG = "proxy.log";

    URI url(String path) {
        return URI.create("http://" + LOOPBACK + port + path);
    }

    String log() throws IOException {
        return Files.readString(logFile);
    }

    /** Until HAProxy's latest word on a server, such as {@code ready/one}, is this. It starts by trusting all. */
    void awaitVerdict(String server, boolean isUp) throws IOException, InterruptedException {
        while (true) {
            String log = log();
            if (isUp == (log.lastIndexOf(server + " is UP") >= log.lastIndexOf(server + " is DOWN"))) {
                return;
            }
            Thread.sleep(50);
        }
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    private boolean listens() {
        try (var _ = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return true;
        } catch (IOException _) {
            return false;
        }
    }
}
