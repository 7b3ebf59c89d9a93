package omnigraph.bench.blobs;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import omnigraph.bench.Child;
import omnigraph.bench.Workspace;

/** The system's nginx, tuned to serve one file, with as many workers as we have event loops. */
public final class Nginx {
    /** Debian keeps it here, off an ordinary user's PATH. */
    private static final Path SBIN = Path.of("/usr/sbin/nginx");

    private Nginx() {}

    public static Origin serve(Path file, Path folder) throws IOException, InterruptedException {
        int port = Workspace.freePort();
        Path config = Files.writeString(
                Files.createDirectories(folder).resolve("nginx.conf"), config(port, requireNonNull(file.getParent())));
        String program = Files.isExecutable(SBIN) ? SBIN.toString() : "nginx";
        var command = new ProcessBuilder(program, "-p", folder.toString(), "-c", config.toString(), "-e", "stderr");
        URI url = URI.create("http://127.0.0.1:" + port + "/" + file.getFileName());
        return new Origin("nginx", Child.listening("nginx", command, port), url, Map.of());
    }

    private static String config(int port, Path root) {
        return """
                daemon off;
                user %s;
                worker_processes %d;
                pid nginx.pid;
                events { worker_connections 4096; }
                http {
                  access_log off;
                  default_type application/octet-stream;
                  sendfile on;
                  # With it on, the tail of a 64 KiB range waits for a timer.
                  tcp_nopush off;
                  open_file_cache max=16;
                  keepalive_requests 1000000000;
                  client_body_temp_path temp;
                  fastcgi_temp_path temp;
                  proxy_temp_path temp;
                  scgi_temp_path temp;
                  uwsgi_temp_path temp;
                  server {
                    listen 127.0.0.1:%d reuseport;
                    root "%s";
                  }
                }
                """.formatted(
                        System.getProperty("user.name"), Runtime.getRuntime().availableProcessors(), port, root);
    }
}
