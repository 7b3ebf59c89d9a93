package omnigraph.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import omnigraph.storage.Root;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigTest extends ClusterFixture {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
    version: 1      | version: 2                  | invalid_config         | cluster.yaml:1:10: version: expected 1
    policies:       | polices:                    | invalid_config         | cluster.yaml:5:1: unknown key 'polices'
    west:           | east:                       | invalid_config         | cluster.yaml:4:3: graphs: the key 'east' appears twice
    west:           | we.st:                      | invalid_config         | cluster.yaml:4:10: graphs.we.st: 'we.st' cannot be a graph's id
    west:           | healthz:                    | invalid_config         | 'healthz' cannot be a graph's id
    west.pg         | ../west.pg                  | config_path_escape     | cluster.yaml:4:18: graphs.west.schema
    west.pg         | /west.pg                    | config_path_escape     | leaves the configuration's folder
    west.pg         | north.pg                    | config_file_missing    | graphs.west.schema: north.pg does not exist
    west.pg         | data.yaml                   | schema_parse_error     | data.yaml:
    queries: gq     | queries: [gq, gq/stops.gq]  | duplicate_query_name   | 'stops' is in gq/stops.gq and again
    queries: gq     | queries: {late: {file: gq/stops.gq}} | query_parse_error | gq/stops.gq: the file has no query 'late'
    queries: gq     | embedding_provider: small   | invalid_config         | no embedding provider is named 'small'
    [east]          | [north]                     | invalid_policy_binding | cluster.yaml:6:39: policies.data.applies_to: no graph has the id 'north'
    [east]          | [east, cluster]             | invalid_policy_binding | either to some graphs or to [cluster]
    policies:       | `policies:\\n  two: {file: data.yaml, applies_to: [east]}` | invalid_policy_binding | 'east' has policy.data already
    file: data.yaml | file: east.pg               | invalid_policy         | east.pg:1:
    policies:       | `providers: {embedding: {e: {api_key: dummy}}}\\npolicies:` | invalid_provider | must name a variable
    policies:       | `providers: {embedding: {e: {base_url: "http://me:dummy@127.0.0.1"}}}\\npolicies:` | invalid_provider | with no user, password
    policies:       | `storage: ftp://depot/x\\npolicies:` | invalid_config  | is not a storage root
    queries: gq     | external_blobs: {allow: [{base: "file:///scans/", scope: server_safe}]} | invalid_external_blob_policy | cluster.yaml:3:9
    """)
    void namesTheFileThePlaceAndTheCause(String good, String bad, String code, String message) throws IOException {
        write("cluster.yaml", YAML.replace(good, bad.replace("\\n", "\n")));
        assertRefused(code, message);
    }

    @Test
    void checksEveryQueryAgainstItsSchema() throws IOException {
        write(
                "gq/more.gq",
                "query a() { match { $s: Stop } return { $s.nam } }\nquery b() { match { $s: Stp } return { $s.name } }");
        assertThat(config().validation().diagnostics())
                .extracting(Finding::path)
                .containsExactly("query.east.a", "query.east.b");
        assertThat(config().validation().diagnostics().getLast().message()).contains("gq/more.gq", "line 2");
    }

    @Test
    void refusesLinksLargeFilesAndBasesInTheStorageRoot() throws IOException {
        Path link = Files.createSymbolicLink(folder.resolve("gq/link.gq"), folder.resolve("east.pg"));
        assertRefused("config_path_symlink", "gq/link.gq is a symbolic link");
        Files.delete(link);
        write(
                "cluster.yaml",
                YAML.replace(
                        "queries: gq",
                        "external_blobs: {allow: [{base: \"%s\", scope: embedded_only}]}"
                                .formatted(folder.resolve("scans").toUri())));
        assertRefused("external_blob_base_overlaps_storage_root", "graphs.east");
        write("west.pg", " ".repeat((1 << 20) + 1));
        assertRefused("invalid_config", "west.pg: cluster_file_max_bytes");
    }

    @Test
    void readsWhatWindowsSavesAndSkipsWhatEditorsLeave() throws IOException {
        Map<String, String> digests = config().validation().resourceDigests();
        write("cluster.yaml", "\uFEFF" + YAML.replace("\n", "\r\n"));
        write("gq/._stops.gq", "not a query");
        assertThat(config().validation().resourceDigests())
                .isEqualTo(digests)
                .containsOnlyKeys(
                        "graph.east", "graph.west", "policy.data", "query.east.stops", "schema.east", "schema.west");
    }

    @Test
    void theTargetMustBeTheStorageThatIsNamed() throws IOException {
        write("cluster.yaml", YAML + "storage: data\n");
        assertThat(Config.read(folder, Root.of(folder.resolve("data"))).root())
                .isEqualTo(config().root())
                .isEqualTo(Root.of(folder.toRealPath().resolve("data")));
        assertThat(Config.read(folder, Root.of(folder)).validation().diagnostics())
                .extracting(Finding::code)
                .containsExactly("storage_mismatch");
    }

    @Test
    void theStorageMayBeAnObjectStore() throws IOException {
        write("cluster.yaml", YAML + "storage: s3://depot/fleet/\n");
        assertThat(config().root()).hasToString("s3://depot/fleet");
        Root target = Root.parse("s3://depot/fleet", Map.of("AWS_REGION", "elsewhere"));
        assertThat(Config.rootOf(Root.of(folder), target)).isEqualTo(target);
        assertThat(Config.read(folder, target.child("more")).ok()).isFalse();
    }

    @Test
    void aSubmittedDeploymentIsCheckedAsFilesAre() {
        Deployment sent =
                ClusterJson.read(ClusterJson.text(config().deployment()).getBytes(UTF_8), Deployment.class, "it");
        assertThat(cluster.check(sent).validation()).isEqualTo(config().validation());
        Map<String, String> forged = Maps.transformValues(sent.sources(), text -> text + " ");
        assertThat(cluster.check(new Deployment(1, null, null, null, sent.resources(), forged))
                        .ok())
                .isFalse();
        assertThat(cluster.check(new Deployment(1, "/elsewhere", null, null, sent.resources(), sent.sources()))
                        .ok())
                .isFalse();
        var orphans = Maps.filterKeys(sent.resources(), address -> !address.equals("graph.west"));
        assertThat(cluster.check(new Deployment(1, null, null, null, orphans, sent.sources()))
                        .validation()
                        .diagnostics())
                .extracting(Finding::path)
                .containsExactly("schema.west");
    }

    private void assertRefused(String code, String message) {
        assertThat(apply().diagnostics()).singleElement().satisfies(finding -> {
            assertThat(finding.message()).contains(message);
            assertThat(finding.code()).isEqualTo(code);
        });
        assertThat(folder.resolve("__cluster")).doesNotExist();
    }
}
