package omnigraph.graph;

import static java.nio.charset.StandardCharsets.UTF_8;
import static omnigraph.graph.CleanupFixture.body;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.type.BlobValue;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.external.AllowedBases;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.write.WriteOptions;
import omnigraph.storage.Faults;
import omnigraph.storage.Root;
import omnigraph.storage.cloud.FaultProxy;
import omnigraph.storage.cloud.FaultProxy.Fault;
import omnigraph.storage.cloud.TestStore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(180)
class CloudSourceTest extends GraphFixture {
    private static final String SCHEMA = "node Doc { name: String @key  body: Blob? }";

    @ParameterizedTest
    @EnumSource
    void objectsUnderABaseAreLoadedCopiedAndReferredTo(TestStore store) throws IOException {
        Root.Cloud place = store.freshRoot();
        place.objects().replace("open/a b+c.csv", "name\nx\ny\n".getBytes(UTF_8));
        place.objects().replace("open/empty", new byte[0]);
        create(SCHEMA, allowing(place + "/open", store.environment()));
        String csv = place + "/open/a%20b+c.csv";

        load(LoadMode.OVERWRITE, doc("reference", csv));
        graph.mutate(
                WriteOptions.DEFAULT,
                QueryRequest.of("load csv \"%s\" into node:Doc mode merge header".formatted(csv)));
        load(LoadMode.MERGE, doc("copy", csv) + doc("empty", place + "/open/empty"));

        assertThat(rows("match { $d: Doc } return { $d.name }"))
                .containsExactly("copy", "empty", "reference", "x", "y");
        assertThat(text("copy")).isEqualTo("name\nx\ny\n");
        assertThat(text("empty")).isEmpty();
        assertThat(graph.snapshot().blob(body("reference"), Blocking.ALLOWED).value())
                .isEqualTo(new BlobValue.External(csv));
    }

    @ParameterizedTest
    @EnumSource
    void whatIsNotAllowedIsNotAskedForAndWhatIsMissingIsNamed(TestStore store) {
        Root.Cloud place = store.freshRoot();
        place.objects().replace("opened/a", new byte[1]);
        try (FaultProxy proxy = store.proxy()) {
            create(SCHEMA, allowing(place + "/open", store.environment(proxy.port())));

            refused(
                    ErrorCode.INVALID_INPUT,
                    "under no allowed base",
                    () -> load(LoadMode.MERGE, doc("a", place + "/opened/a")));
            refused(ErrorCode.INVALID_INPUT, "..", () -> load(LoadMode.MERGE, doc("a", place + "/open/../opened/a")));
            assertThat(proxy.requests()).isZero();

            String gone = place + "/open/gone";
            refused(
                    ErrorCode.EXTERNAL_SOURCE_FAILED,
                    gone + ": there is no such object",
                    () -> load(LoadMode.OVERWRITE, doc("a", gone)));
            proxy.always(_ -> true, new Fault.Reply(403, "AccessDenied", false));
            refused(ErrorCode.EXTERNAL_SOURCE_FAILED, "403", () -> load(LoadMode.MERGE, doc("a", gone)));
            assertThat(store.through(proxy, place).bucket().traffic().health().failures())
                    .as("a caller's URI cannot make the graph's own bucket look unhealthy")
                    .isZero();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aSourceSurvivesACutButNotItsReplacement(TestStore store) throws IOException {
        Root.Cloud place = store.freshRoot();
        byte[] bytes = new byte[5 << 20];
        new Random(1).nextBytes(bytes);
        place.objects().replace("a", bytes);
        try (FaultProxy proxy = store.proxy()) {
            AllowedBases bases = AllowedBases.of(List.of(place.toString()), store.environment(proxy.port()));
            proxy.inject(1, request -> request.method().equals("GET"), new Fault.Cut(100_000));
            assertThat(Arrays.mismatch(read(bases, place + "/a", bytes.length), bytes))
                    .isEqualTo(-1);
            Faults.assertFails(ErrorCode.LIMIT_EXCEEDED, () -> read(bases, place + "/a", bytes.length - 1));

            proxy.inject(
                    1,
                    request -> request.header("range").startsWith("bytes=4"),
                    new Fault.After(() -> place.objects().replace("a", new byte[bytes.length])));
            Faults.assertFails(ErrorCode.EXTERNAL_SOURCE_FAILED, () -> read(bases, place + "/a", bytes.length))
                    .withMessageContaining("replaced");
        }
    }

    @Test
    void aBaseCannotOverlapTheStorage() {
        AllowedBases bases = AllowedBases.of(List.of("s3://depot/scans/new%20york", "file:///"), Map.of());

        for (String storage : List.of("s3://depot", "s3://depot/scans", "s3://depot/scans/new york/a.omni")) {
            assertThatThrownBy(() -> bases.checkApartFrom(storage)).hasMessageContaining("overlaps");
        }
        List.of("s3://depot/scans/new", "s3://other/scans", "az://depot/scans").forEach(bases::checkApartFrom);
    }

    private String text(String name) throws IOException {
        try (InputStream bytes = graph.snapshot().openBlob(body(name)).orElseThrow().stream()) {
            return new String(bytes.readAllBytes(), UTF_8);
        }
    }

    private static byte[] read(AllowedBases bases, String uri, long maxBytes) throws IOException {
        try (InputStream in = bases.open(uri, maxBytes, Duration.ofMinutes(1))) {
            return in.readAllBytes();
        }
    }

    private static String doc(String name, String body) {
        return "{'type':'Doc','data':{'name':'%s','body':'%s'}}\n".formatted(name, body);
    }

    private static GraphOptions allowing(String base, Map<String, String> environment) {
        return GraphOptions.defaults().withAllowedBases(AllowedBases.of(List.of(base), environment));
    }
}
