package omnigraph.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import omnigraph.admission.Limit;
import omnigraph.admission.Limits;
import omnigraph.cli.Omnigraph.Running;
import omnigraph.cli.Omnigraph.Server;
import omnigraph.storage.cloud.TestStore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The manifests in k8s/ and the Dockerfile, held against each other and against the real server. */
@Timeout(300)
class ManifestsTest {
    private static final String CLUSTER = "OMNIGRAPH_CLUSTER";
    private static final Map<String, String> SECRETS =
            Map.of("tokens.json", "{\"default\": \"test-token\"}", "url-signing-keys", "k".repeat(32));
    private static final String[] TOKEN = {"Authorization", "Bearer test-token"};

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"s3, S3", "azure, AZURE"})
    void theJobAndTheServerRunAsRendered(String overlay, TestStore store) throws Exception {
        Manifests manifests = Manifests.render(overlay, folder);
        var job = new Pod(manifests, "Job", Image.read(), folder, SECRETS);
        var replica = new Pod(manifests, "Deployment", Image.read(), folder, SECRETS);
        JsonNode container = replica.spec().at("/containers/0");

        Map<String, String> cloud = new HashMap<>(store.environment());
        cloud.put(CLUSTER, store.freshRoot().toString());
        Map<String, String> rendered = replica.environment(container);
        assertThat(rendered.get(CLUSTER))
                .startsWith(URI.create(cloud.get(CLUSTER)).getScheme() + "://");
        assertThat(rendered.keySet())
                .filteredOn(name -> name.matches("(AWS|AZURE)_.*"))
                .isNotEmpty()
                .isSubsetOf(cloud.keySet());

        job.start(job.spec().at("/initContainers/0"), cloud).finish().ok();
        job.start(job.spec().at("/containers/0"), cloud).finish().ok();
        try (Running running = replica.start(container, cloud)) {
            Server server = Omnigraph.listening(running);
            int port = replica.hostPort(
                    portNamed(container, manifests.only("Service").at("/spec/ports/0/targetPort")));
            assertThat(server.url("/").getPort()).isEqualTo(port);
            for (String probe : List.of("startupProbe", "readinessProbe", "livenessProbe")) {
                JsonNode request = container.get(probe).get("httpGet");
                get(replica.hostPort(portNamed(container, request.get("port"))), request.get("path"));
            }
            useEverySecret(server);

            JsonNode hints = manifests.only("Deployment").at("/spec/template/metadata/annotations");
            assertThat(get(replica.hostPort(hints.get("prometheus.io/port").asInt()), hints.get("prometheus.io/path")))
                    .contains("omnigraph_commits_total{graph=\"routes\"} 1.0", "omnigraph_store_requests_seconds")
                    .contains("omnigraph_disk_cache_capacity_bytes "
                            + Double.parseDouble(rendered.get("OMNIGRAPH_DISK_CACHE_BYTES")));
            assertThat(Files.readString(running.errors())).contains("\"message\":\"Serving 1 graph");
        }
        assertThat(job.outsideVolumes()).isEmptyDirectory();
        assertThat(replica.outsideVolumes()).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(strings = {"s3", "azure"})
    void theResourcesReferToEachOther(String overlay) throws Exception {
        Manifests manifests = Manifests.render(overlay, folder);
        JsonNode deployment = manifests.only("Deployment");
        Stream.concat(
                        manifests.all("Service").stream().map(service -> service.at("/spec/selector")),
                        Stream.of(deployment, manifests.only("PodDisruptionBudget"))
                                .map(owner -> owner.at("/spec/selector/matchLabels")))
                .forEach(selector -> {
                    assertThat(selects(selector, deployment)).isTrue();
                    assertThat(selects(selector, manifests.only("Job"))).isFalse();
                });
        assertThat(manifests.only("HorizontalPodAutoscaler").at("/spec/scaleTargetRef/name"))
                .isEqualTo(deployment.at("/metadata/name"));

        JsonNode ingress = manifests.only("Ingress");
        JsonNode backend = ingress.at("/spec/rules/0/http/paths/0/backend/service");
        JsonNode port = manifests.named("Service", backend.get("name")).at("/spec/ports/0");
        assertThat(port.get("name")).isEqualTo(backend.at("/port/name"));
        JsonNode fallback = ingress.at("/metadata/annotations").get("nginx.ingress.kubernetes.io/default-backend");
        assertThat(manifests.named("Service", fallback).at("/spec/ports/0")).isEqualTo(port);

        JsonNode pod = deployment.at("/spec/template/spec");
        JsonNode readiness = pod.at("/containers/0/readinessProbe");
        assertThat(readiness.get("periodSeconds").asLong()
                        * readiness.get("failureThreshold").asLong())
                .isLessThan(Limits.defaults().get(Limit.SHUTDOWN_DELAY_SECONDS));
        assertThat(pod.get("terminationGracePeriodSeconds").asLong())
                .isGreaterThan(Limits.defaults().get(Limit.SHUTDOWN_GRACE_SECONDS));
        assertThat(pod.at("/containers/0/livenessProbe/httpGet/path").asText()).isEqualTo("/healthz");
        assertThat(readiness.at("/httpGet/path").asText()).isEqualTo("/readyz");

        Image image = Image.read();
        assertThat(portNamed(pod.at("/containers/0"), port.get("targetPort"))).hasToString(image.only("EXPOSE"));
        for (JsonNode spec : List.of(pod, manifests.only("Job").at("/spec/template/spec"))) {
            manifests.named("ServiceAccount", spec.get("serviceAccountName"));
            assertThat(spec.at("/securityContext/runAsUser") + ":" + spec.at("/securityContext/runAsGroup"))
                    .isEqualTo(image.only("USER"));
            assertThat(spec.findValues("readOnlyRootFilesystem"))
                    .hasSameSizeAs(spec.findValues("image"))
                    .allMatch(JsonNode::asBoolean);
        }
    }

    @Test
    void theImageHasTheLaunchersFlagsAndFiles() throws IOException {
        Image image = Image.read();
        String pom = Files.readString(Omnigraph.PROJECT.resolve("pom.xml"));
        List<String> entrypoint = image.words("ENTRYPOINT");
        assertThat(entrypoint)
                .as("jvm.flags of pom.xml, in the Dockerfile")
                .contains(property(pom, "jvm.flags").split(" ", -1));
        assertThat(image.only("FROM")).contains(":" + property(pom, "maven.compiler.release") + "-");
        assertThat(Files.readAllLines(Omnigraph.PROJECT.resolve("bin/common.sh")))
                .filteredOn(line -> line.startsWith("simd_flag="))
                .singleElement()
                .matches(line -> entrypoint.contains(line.substring("simd_flag=".length())));
        assertThat(image.words("CMD")).containsExactly("serve");

        Path jar = Path.of(entrypoint.getLast());
        assertThat(image.all("COPY"))
                .anyMatch(copy -> copy.endsWith("/cli/target/omnigraph.jar " + jar))
                .anyMatch(copy -> copy.endsWith("/cli/target/lib " + jar.resolveSibling("lib")));
        String build = "-Plauncher -DskipTests --projects cli --also-make package";
        assertThat(Stream.of("Dockerfile", "bin/build.sh").map(Omnigraph.PROJECT::resolve))
                .allSatisfy(file -> assertThat(file).content().contains(build));
    }

    private static void useEverySecret(Server server) throws Exception {
        String stop = "{\"type\": \"Stop\", \"data\": {\"name\": \"north\", \"photo\": \"base64:aGk=\"}}";
        HttpResponse<String> loaded = server.send("/graphs/routes/load/ndjson", "application/x-ndjson", stop, TOKEN);
        assertThat(loaded.statusCode()).as(loaded.body()).isEqualTo(200);

        String sign = "/graphs/routes/blob/sign?entity=node&type=Stop&id=north&property=photo";
        JsonNode signed = Omnigraph.JSON.readTree(
                server.send(sign, "application/json", "", TOKEN).body());
        assertThat(get(server.url("/").getPort(), signed.path("url"))).isEqualTo("hi");
    }

    private static String get(int port, JsonNode path) throws Exception {
        try (var http = HttpClient.newHttpClient()) {
            var request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path.asText()))
                    .version(HttpClient.Version.HTTP_1_1);
            HttpResponse<String> response = http.send(request.build(), BodyHandlers.ofString());
            assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
            return response.body();
        }
    }

    private static int portNamed(JsonNode container, JsonNode name) {
        return container
                .get("ports")
                .valueStream()
                .filter(port -> port.get("name").equals(name))
                .findFirst()
                .orElseThrow()
                .get("containerPort")
                .asInt();
    }

    private static boolean selects(JsonNode selector, JsonNode workload) {
        return workload.at("/spec/template/metadata/labels").properties().containsAll(selector.properties());
    }

    private static String property(String pom, String name) {
        return pom.substring(pom.indexOf("<" + name + ">") + name.length() + 2, pom.indexOf("</" + name + ">"));
    }
}
