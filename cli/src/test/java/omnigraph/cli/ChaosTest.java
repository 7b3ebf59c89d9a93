package omnigraph.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import omnigraph.storage.Programs;
import omnigraph.storage.cloud.FaultProxy;
import omnigraph.storage.cloud.TestStore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Three processes behind HAProxy on SeaweedFS, under load while things break. Each step waits for an event, not for time. */
class ChaosTest {
    private static final String GRAPH = "/graphs/load/";

    /** Far more than the sockets between a replica and a client that has stopped reading can hold. */
    private static final int FILM_BYTES = 64 << 20;

    @TempDir
    Path folder;

    private final List<Replica> replicas = new ArrayList<>();
    private FaultProxy store;
    private Balancer balancer;
    private PatientClient client;
    private MixedLoad load;

    @Test
    @Timeout(600)
    void noWriteIsLostOrDoubledAndNoReadIsStale() throws Exception {
        deploy();
        try {
            load = new MixedLoad(client);
            load.awaitProgress();
            restartEachInTurn();
            killOneInADownload();
            pauseOne();
            loseTheStore();
            assertThat(load.finish()).isEmpty();
        } catch (Exception | AssertionError failure) {
            for (Replica replica : replicas) {
                System.err.print(replica.log());
            }
            throw failure;
        }
    }

    @AfterEach
    void endAll() throws Exception {
        for (AutoCloseable part : Arrays.asList(load, balancer, store)) {
            if (part != null) {
                part.close();
            }
        }
        replicas.forEach(Replica::close);
    }

    private void restartEachInTurn() throws Exception {
        load.appendWithKeys(false);
        for (Replica replica : replicas) {
            assertThat(replica.stop()).isZero();
            bringBack(replica);
        }
        load.appendWithKeys(true);
        assertThat(client.failures)
                .as("requests that failed in a rolling restart")
                .isEmpty();
    }

    private void killOneInADownload() throws Exception {
        byte[] film = film();
        HttpResponse<InputStream> whole =
                client.http.send(client.request(MixedLoad.blob("film")).build(), BodyHandlers.ofInputStream());
        Replica victim = theOneThatSends();
        victim.close();

        var received = new ByteArrayOutputStream(FILM_BYTES);
        assertThatIOException().isThrownBy(() -> whole.body().transferTo(received));
        var resume = client.request(MixedLoad.blob("film"))
                .header("Range", "bytes=" + received.size() + "-")
                .header("If-Range", whole.headers().firstValue("ETag").orElseThrow());
        HttpResponse<InputStream> rest = client.http.send(resume.build(), BodyHandlers.ofInputStream());
        assertThat(rest.statusCode()).isEqualTo(206);
        rest.body().transferTo(received);
        assertThat(Arrays.mismatch(received.toByteArray(), film)).isEqualTo(-1);
        load.awaitProgress();
        bringBack(victim);
    }

    /** The writes that it holds are repeated elsewhere, and it wakes up with them and with an old view of the log. */
    private void pauseOne() throws Exception {
        Replica sleeper = replicas.getFirst();
        client.timeout = Duration.ofSeconds(2);
        load.awaitProgress();
        int failed = client.failures.size();
        sleeper.signal("STOP");
        balancer.awaitVerdict("ready/" + sleeper.name, false);
        client.timeout = PatientClient.LONG;
        load.awaitProgress();
        assertThat(client.failures).as("requests that the paused replica held").hasSizeGreaterThan(failed);

        var direct = new PatientClient(URI.create("http://127.0.0.1:" + sleeper.port + GRAPH));
        var firstOnWaking = new FutureTask<Void>(() -> {
            load.countEntries(direct);
            return null;
        });
        Thread.startVirtualThread(firstOnWaking);
        sleeper.signal("CONT");
        firstOnWaking.get();
        balancer.awaitVerdict("ready/" + sleeper.name, true);
        load.awaitProgress();
    }

    private void loseTheStore() throws Exception {
        // The store takes these commits, and their replicas never hear of it.
        var unanswered = new CountDownLatch(2);
        store.always(
                request -> {
                    boolean isCommit =
                            request.method().equals("PUT") && request.target().contains("__manifest/");
                    if (isCommit) {
                        unanswered.countDown();
                    }
                    return isCommit;
                },
                new FaultProxy.Fault.Cut(0));
        unanswered.await();
        store.cut();
        for (Replica replica : replicas) {
            balancer.awaitVerdict("ready/" + replica.name, false);
        }
        HttpResponse<String> refusal = client.http.send(client.request("schema").build(), BodyHandlers.ofString());
        assertThat(refusal.statusCode()).as(refusal.body()).isEqualTo(503);
        assertThat(refusal.headers().firstValue("Retry-After")).isPresent();
        store.restore();
        for (Replica replica : replicas) {
            balancer.awaitVerdict("ready/" + replica.name, true);
        }
        load.awaitProgress();
    }

    private void bringBack(Replica replica) throws Exception {
        balancer.awaitVerdict("ready/" + replica.name, false);
        replica.start();
        replica.awaitReady();
        balancer.awaitVerdict("ready/" + replica.name, true);
        load.awaitProgress();
    }

    /** The other downloads are short, so it is the one that is left. */
    private Replica theOneThatSends() throws IOException {
        List<Replica> sending = new ArrayList<>(replicas);
        for (int i = 0; sending.size() > 1; i++) {
            Replica candidate = sending.get(i % sending.size());
            if (!candidate.isSendingADownload()) {
                sending.remove(candidate);
            }
        }
        return sending.getFirst();
    }

    private void deploy() throws Exception {
        Programs.require("haproxy");
        Files.writeString(folder.resolve("load.pg"), MixedLoad.SCHEMA);
        Files.writeString(folder.resolve("policy.yaml"), """
                version: 1
                groups: {clients: [default]}
                rules:
                  - {id: use, allow: {actors: {group: clients}, actions: [read, change]}}
                """);
        Files.writeString(folder.resolve("cluster.yaml"), """
                version: 1
                graphs: {load: {schema: load.pg}}
                policies: {load: {file: policy.yaml, applies_to: [load]}}
                """);
        String root = TestStore.S3.freshRoot().toString();
        store = TestStore.S3.proxy();
        var omnigraph = new Omnigraph(folder)
                .env("OMNIGRAPH_CLUSTER", root)
                .env("OMNIGRAPH_CACHE_DIR", folder.resolve("cache").toString())
                .env("OMNIGRAPH_SERVER_BEARER_TOKEN", PatientClient.TOKEN);
        TestStore.S3.environment(store.port()).forEach(omnigraph::env);
        omnigraph.run("cluster", "apply", "--target", root).ok();

        for (String name : List.of("one", "two", "three")) {
            replicas.add(new Replica(name, omnigraph));
            replicas.getLast().start();
        }
        for (Replica replica : replicas) {
            replica.awaitReady();
        }
        balancer = Balancer.Kind.HAPROXY.start(
                folder, replicas.stream().map(replica -> replica.port).toList());
        client = new PatientClient(balancer.url(GRAPH));
        client.write(client.statement("mutate", "insert File { name: \"film\" }"));
        client.write(client.request(MixedLoad.blob("film")).PUT(BodyPublishers.ofByteArray(film())));
    }

    private static byte[] film() {
        byte[] bytes = new byte[FILM_BYTES];
        new Random(7).nextBytes(bytes);
        return bytes;
    }
}
