package omnigraph.storage.cloud;

import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import omnigraph.storage.Ports;
import omnigraph.storage.Programs;
import omnigraph.storage.Root;
import omnigraph.storage.cloud.StoreServer.Launch;
import omnigraph.storage.cloud.Traffic.Operation;

/** Real object stores on loopback. Each starts at its first use, which skips the test if its program is missing. */
@SuppressWarnings("ImmutableEnumChecker")
public enum TestStore {
    /** SeaweedFS. Its bucket also takes requests that are not signed. */
    S3(Provider.S3) {
        @Override
        public Map<String, String> environment(int port) {
            return Map.of(
                    "AWS_ENDPOINT_URL_S3",
                    "http://127.0.0.1:" + port,
                    "AWS_ALLOW_HTTP",
                    "true",
                    "AWS_REGION",
                    "us-east-1",
                    "AWS_ACCESS_KEY_ID",
                    ACCOUNT,
                    "AWS_SECRET_ACCESS_KEY",
                    SECRET,
                    "AWS_EC2_METADATA_DISABLED",
                    "true");
        }

        @Override
        Launch launch(int port) {
            List<Integer> rpc = Stream.generate(Ports::free).limit(4).toList();
            List<String> command = List.of(
                    Programs.require("weed").toString(),
                    "server",
                    "-dir=.",
                    "-ip=127.0.0.1",
                    "-ip.bind=127.0.0.1",
                    "-master.telemetry=false",
                    "-master.peers=none",
                    "-master.port=" + Ports.free(),
                    "-master.port.grpc=" + rpc.get(0),
                    "-master.volumeSizeLimitMB=4096",
                    "-volume.port=" + Ports.free(),
                    "-volume.port.grpc=" + rpc.get(1),
                    "-volume.max=64",
                    "-volume.minFreeSpace=0",
                    "-filer.port=" + Ports.free(),
                    "-filer.port.grpc=" + rpc.get(2),
                    "-filer.localSocket=filer.sock",
                    "-s3",
                    "-s3.config=config.json",
                    "-s3.port=" + port,
                    "-s3.port.grpc=" + rpc.get(3),
                    "-s3.port.iceberg=0",
                    "-s3.localSocket=s3.sock");
            String identities = """
                    {"identities": [
                      {"name": "tester", "credentials": [{"accessKey": "%s", "secretKey": "%s"}], "actions": ["Admin"]},
                      {"name": "anonymous", "actions": ["Read:%3$s", "Write:%3$s", "List:%3$s"]}]}
                    """.formatted(ACCOUNT, SECRET, BUCKET);
            String sockets =
                    rpc.stream().map("/tmp/seaweedfs-*-grpc-%d.sock"::formatted).collect(joining(" "));
            return new Launch(command, identities, sockets);
        }

        @Override
        Call makeBucket() {
            return new Call(Operation.CREATE, "PUT", "");
        }
    },

    /** Azurite. */
    AZURE(Provider.AZURE) {
        @Override
        public Map<String, String> environment(int port) {
            return Map.of(
                    "AZURE_STORAGE_ENDPOINT",
                    "http://127.0.0.1:" + port + "/" + ACCOUNT,
                    "AZURE_ALLOW_HTTP",
                    "true",
                    "AZURE_STORAGE_ACCOUNT_NAME",
                    ACCOUNT,
                    "AZURE_STORAGE_ACCOUNT_KEY",
                    SECRET);
        }

        @Override
        Launch launch(int port) {
            List<String> command = List.of(
                    "env",
                    "AZURITE_ACCOUNTS=" + ACCOUNT + ":" + SECRET,
                    Programs.require("azurite-blob").toString(),
                    "--disableTelemetry",
                    "--inMemoryPersistence",
                    "--silent",
                    "--blobHost",
                    "127.0.0.1",
                    "--blobPort",
                    Integer.toString(port));
            return new Launch(command, "", "");
        }

        @Override
        Call makeBucket() {
            return new Call(Operation.CREATE, "PUT", "").query("restype", "container");
        }
    };

    public static final String BUCKET = "depot";
    public static final String ACCOUNT = "tester";

    /** "only-for-the-tests" in base64. */
    public static final String SECRET = "b25seS1mb3ItdGhlLXRlc3Rz";

    private final Provider provider;
    private int port;

    TestStore(Provider provider) {
        this.provider = provider;
    }

    /** The settings that reach this store, or a proxy before it, on a port of 127.0.0.1. */
    public abstract Map<String, String> environment(int port);

    abstract Launch launch(int port);

    abstract Call makeBucket();

    /** For {@link Root#parse(String, Map)}, or to add to the environment of a child process. */
    public Map<String, String> environment() {
        return environment(port());
    }

    public synchronized int port() {
        if (port == 0) {
            port = StoreServer.start(name(), this::launch, this::prepare);
        }
        return port;
    }

    /** An empty root that no other test has. */
    public Root.Cloud freshRoot() {
        return root(UUID.randomUUID().toString(), environment());
    }

    /** The same place, through a proxy. It has its own {@link Traffic}, and checks the store at its first write. */
    public Root.Cloud through(FaultProxy proxy, Root.Cloud root) {
        return through(proxy, root, Map.of());
    }

    /** The same, with some settings changed. */
    public Root.Cloud through(FaultProxy proxy, Root.Cloud root, Map<String, String> changes) {
        Map<String, String> settings = new HashMap<>(environment(proxy.port()));
        settings.putAll(changes);
        return root(root.prefix(), settings);
    }

    public FaultProxy proxy() {
        return new FaultProxy(port());
    }

    Root.Cloud root(String prefix, Map<String, String> settings) {
        return new Root.Cloud(Bucket.of(provider, BUCKET, settings), prefix);
    }

    /** Makes the bucket, which may exist from an earlier try, and proves that it takes writes. */
    private void prepare(int port) {
        Root.Cloud root = root("ready", environment(port));
        Answer made = root.bucket()
                .client()
                .transport()
                .attempt(makeBucket().toBucket().body(Body.of(new byte[0])));
        if (made.status() != 409) {
            made.orThrow();
        }
        root.objects().replace("ready", new byte[1]);
    }
}
