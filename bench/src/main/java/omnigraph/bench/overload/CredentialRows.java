package omnigraph.bench.overload;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import omnigraph.bench.Child;
import omnigraph.bench.OurServer;
import omnigraph.bench.Scoreboard;
import omnigraph.bench.Settings;
import omnigraph.bench.Target;
import omnigraph.bench.Workspace;
import omnigraph.bench.Wrk;
import omnigraph.bench.blobs.BlobsBench;
import omnigraph.bench.blobs.Nginx;
import omnigraph.bench.blobs.Origin;
import omnigraph.bench.reads.BareVertx;
import omnigraph.bench.reads.HttpReader;
import omnigraph.bench.reads.Stores;
import omnigraph.bench.reads.Work;

/** A server with JWTs and a large policy, or with TLS, beside one with a static token and one rule, and beside its peers. */
record CredentialRows(Stores stores, Settings settings, Scoreboard scoreboard) {
    private static final int CONNECTIONS = 64;
    private static final String STATIC = "static token";
    private static final String POINT = "jwt point", MANY = "jwt point, 1,000 tokens", TLS = "tls point";
    private static final String SMALL = "jwt 4 KiB ranges", LARGE = "jwt 64 KiB ranges";

    void measure() throws IOException, InterruptedException {
        if (Stream.of(POINT, MANY, TLS).anyMatch(settings::selects)) {
            try (var plain = OurServer.start(stores.copyOfOurs(), settings)) {
                readsWithJwts(plain);
                readsOverTls(plain);
            }
        }
        if (Stream.of(SMALL, LARGE).anyMatch(settings::selects)) {
            rangesWithJwts();
        }
    }

    private void readsWithJwts(OurServer plain) throws IOException, InterruptedException {
        if (Stream.of(POINT, MANY).noneMatch(settings::selects)) {
            return;
        }
        try (var server = Jwts.issue().serve(stores.ours(), settings)) {
            HttpReader ours = HttpReader.of(server), bare = BareVertx.answeringAs(ours);
            try (var _ = bare.route().server()) {
                Target half = BareVertx.TARGET;
                scoreboard.compare(POINT, points(ours), STATIC, points(HttpReader.of(plain)), Target.NONE);
                scoreboard.compare(POINT, points(ours), BareVertx.NAME, points(bare), half);
                scoreboard.compare(MANY, manyTokens(points(ours)), BareVertx.NAME, manyTokens(points(bare)), half);
            }
        }
    }

    private void readsOverTls(OurServer plain) throws IOException, InterruptedException {
        if (!settings.selects(TLS)) {
            return;
        }
        String certify = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost"
                + " -out tls.crt -keyout tls.key";
        Child.run("openssl", new ProcessBuilder(certify.split(" ")));
        try (var server = OurServer.start(stores.ours(), settings, "--tls-cert", "tls.crt", "--tls-key", "tls.key")) {
            URI secure = URI.create(server.graph().toString().replace("http:", "https:"));
            HttpReader ours = HttpReader.of(new OurServer(server.process(), secure, server.authorization()));
            scoreboard.compare(TLS, points(ours), "plain HTTP", points(HttpReader.of(plain)), Target.NONE);
        }
    }

    private void rangesWithJwts() throws IOException, InterruptedException {
        Path file = BlobsBench.randomFile(settings);
        Path folder = BlobsBench.freshGraph();
        try (Origin plain = Origin.of(OurServer.start(folder, settings));
                Origin ours = Origin.of(Jwts.issue().serve(folder, settings));
                Origin nginx = Nginx.serve(file, folder.resolve("nginx"))) {
            plain.put(file);
            for (Origin origin : List.of(plain, ours, nginx)) {
                origin.verify(file);
            }
            long size = Files.size(file);
            for (var row : List.of(Map.entry(SMALL, 4 << 10), Map.entry(LARGE, 64 << 10))) {
                int length = row.getValue();
                scoreboard.compare(
                        row.getKey(), ours.ranges(length, size), STATIC, plain.ranges(length, size), Target.NONE);
                scoreboard.compare(
                        row.getKey(),
                        ours.ranges(length, size),
                        nginx.name(),
                        nginx.ranges(length, size),
                        new Target(BlobsBench.besideNginx(length), Target.Also.BY_CPU));
            }
        }
        Workspace.fresh("blobs");
    }

    private Wrk points(HttpReader reader) {
        return reader.contender(Work.POINT, stores.graph().pages(), CONNECTIONS);
    }

    private static Wrk manyTokens(Wrk one) {
        return new Wrk(one.server(), one.url(), one.connections(), Map.of(), one.script(), one.arguments())
                .then("many-tokens.lua");
    }
}
