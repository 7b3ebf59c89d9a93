package omnigraph.storage.cloud;

import static omnigraph.storage.store.FailureClass.CONFIGURATION;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import omnigraph.storage.Rivals;
import omnigraph.storage.Root;
import omnigraph.storage.cloud.FaultProxy.Fault;
import omnigraph.storage.cloud.Traffic.Operation;
import omnigraph.storage.store.ObjectStore;
import omnigraph.storage.store.ObjectStore.Item;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class S3ObjectStoreTest extends CloudStoreContract {
    S3ObjectStoreTest() {
        super(TestStore.S3);
    }

    @Override
    Map<String, String> tolerateStripping(String... headers) {
        proxy.always(
                _ -> true,
                new Fault.Strip(Stream.concat(Stream.of(headers), Stream.of("authorization"))
                        .toList()));
        return Map.of();
    }

    @Override
    Map<String, String> withSecret(String secret) {
        return Map.of("AWS_SECRET_ACCESS_KEY", secret);
    }

    @Test
    void aDroppedUploadLeavesNoParts() {
        try (ObjectStore.Writer writer = open().create("k")) {
            writer.write(ByteBuffer.allocate(PartedWriter.PART_BYTES + 1));
            assertThat(unfinishedUploads()).hasSize(1);
        }
        assertThat(unfinishedUploads()).isEmpty();
    }

    @Test
    void anErrorInsideA200IsAFailure() {
        ObjectStore store = distant();
        proxy.inject(1, CONDITIONAL, new Fault.Reply(200, "InternalError", false));
        assertThat(write(store, "k", new byte[PartedWriter.PART_BYTES + 1])).isTrue();
        assertThat(open().size("k")).hasValue(PartedWriter.PART_BYTES + 1);

        proxy.always(_ -> true, new Fault.Reply(200, "AccessDenied", false));
        fails(CONFIGURATION, () -> store.sweep(List.of(new Item("k", 0))));
    }

    @Test
    void aSweepDeletesAThousandKeysARequest() {
        open().replace("1000", BYTES);
        ObjectStore store = distantRoot(Map.of(Settings.TIMEOUT, "60000")).objects();
        store.sweep(IntStream.rangeClosed(0, 1000)
                .mapToObj(i -> new Item(Integer.toString(i), 0))
                .toList());

        assertThat(proxy.requests()).isEqualTo(2);
        assertThat(open().list("")).isEmpty();
    }

    @Test
    void aProcessWithoutKeysTradesItsWebIdentityForARole(@TempDir Path home) throws Exception {
        open().replace("k", BYTES);
        List<String> tokens = new CopyOnWriteArrayList<>();
        proxy.always(
                request -> tokens.add(request.header("x-amz-security-token")),
                new Fault.Strip(List.of("authorization", "x-amz-security-token")));
        try (MockServer sts = new MockServer(200, """
                <AssumeRoleWithWebIdentityResponse><AssumeRoleWithWebIdentityResult><Credentials>
                <AccessKeyId>role</AccessKeyId><SecretAccessKey>dummy</SecretAccessKey>
                <SessionToken>of-the-role</SessionToken><Expiration>2999-01-01T00:00:00Z</Expiration>
                </Credentials></AssumeRoleWithWebIdentityResult></AssumeRoleWithWebIdentityResponse>
                """)) {
            ProcessBuilder child = Rivals.java(PrintSize.class, root, "k");
            Map<String, String> environment = child.environment();
            environment.clear();
            environment.putAll(server.environment(proxy.port()));
            environment.keySet().removeAll(List.of("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"));
            environment.putAll(Map.of(
                    "HOME", home.toString(),
                    "AWS_ENDPOINT_URL_STS", sts.address(),
                    "AWS_ROLE_ARN", "arn:aws:iam::000000000000:role/graphs",
                    "AWS_WEB_IDENTITY_TOKEN_FILE",
                            Files.writeString(home.resolve("token"), "of-the-pod")
                                    .toString()));

            assertThat(Rivals.output(child.start())).endsWith("3");
            assertThat(sts.requests).singleElement().asString().contains("WebIdentityToken=of-the-pod");
            assertThat(tokens).containsExactly("of-the-role");
        }
    }

    private List<Xml> unfinishedUploads() {
        Call list =
                new Call(Operation.LIST, "GET", "").toBucket().action("uploads").query("prefix", root.folder());
        return Xml.parse(root.bucket().client().transport().send(list), "ListMultipartUploadsResult")
                .all("Upload");
    }

    static final class PrintSize {
        public static void main(String[] arguments) {
            System.out.println(
                    Root.parse(arguments[0]).objects().size(arguments[1]).orElseThrow());
        }
    }
}
