package omnigraph.storage.cloud;

import static omnigraph.storage.store.FailureClass.CONFIGURATION;
import static omnigraph.storage.store.FailureClass.PERMANENT;
import static omnigraph.storage.store.FailureClass.TRANSIENT;
import static omnigraph.storage.store.FailureClass.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Phaser;
import java.util.function.Predicate;
import omnigraph.compiler.error.GraphException;
import omnigraph.storage.Root;
import omnigraph.storage.cloud.FaultProxy.Fault;
import omnigraph.storage.cloud.FaultProxy.Request;
import omnigraph.storage.store.FailureClass;
import omnigraph.storage.store.ObjectStore;
import omnigraph.storage.store.ObjectStoreContract;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.assertj.core.api.ThrowableAssertAlternative;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What a real server adds to the contract: requests that fail, hang or lose their answers. */
@Timeout(180)
abstract class CloudStoreContract extends ObjectStoreContract {
    static final byte[] BYTES = {1, 2, 3};
    static final Predicate<Request> PUT = request -> request.method().equals("PUT");
    static final Predicate<Request> CONDITIONAL =
            request -> !request.header("if-none-match").isEmpty();

    final TestStore server;
    Root.Cloud root;
    FaultProxy proxy;

    private final List<Traffic.Request> sent = new CopyOnWriteArrayList<>();

    CloudStoreContract(TestStore server) {
        this.server = server;
    }

    /** Changes to the settings after which the server accepts a request that has lost these headers on its way. */
    abstract Map<String, String> tolerateStripping(String... headers);

    /** Changes to the settings that replace the secret by this one. */
    abstract Map<String, String> withSecret(String secret);

    @BeforeEach
    void chooseRoot() {
        root = server.freshRoot();
        proxy = server.proxy();
    }

    @AfterEach
    void stopProxy() {
        if (proxy != null) {
            proxy.close();
        }
    }

    @Override
    protected ObjectStore open() {
        return root.objects();
    }

    @Test
    void eachCallIsOneRequestWhenAllIsWell() {
        ObjectStore store = distant();
        store.putIfAbsent("k", BYTES);
        store.putIfAbsent("k", BYTES);
        write(store, "streamed", new byte[100_000]);
        store.get("absent");
        store.get("k", 1, 1);
        store.delete("k");

        assertThat(sent)
                .map(request -> request.operation() + " " + request.failure())
                .containsExactly(
                        "CREATE null",
                        "CREATE PRECONDITION",
                        "CREATE null",
                        "GET NOT_FOUND",
                        "GET null",
                        "DELETE null");
        assertThat(sent.getFirst().key()).isEqualTo(root.prefix() + "/k");
        assertThat(sent.getFirst().bytes()).isEqualTo(BYTES.length);
    }

    static List<Fault> passingFaults() {
        return List.of(
                new Fault.Cut(0),
                new Fault.Drop(),
                new Fault.Reply(500, "InternalError", true),
                new Fault.Reply(504, "", true),
                new Fault.Reply(503, "SlowDown", false),
                new Fault.Reply(503, "SlowDown", true),
                new Fault.Reply(408, "", true),
                new Fault.Reply(409, "ConditionalRequestConflict", false));
    }

    @ParameterizedTest
    @MethodSource("passingFaults")
    void aRetriedCreateKnowsItsOwnObjectFromARivalsWithTheSameBytes(Fault fault) {
        ObjectStore store = distant();
        proxy.inject(2, PUT, fault);
        assertThat(store.putIfAbsent("k", BYTES)).isTrue();
        assertThat(open().get("k")).isEqualTo(BYTES);

        proxy.inject(2, PUT, fault);
        assertThat(store.putIfAbsent("k", BYTES)).isFalse();
    }

    @Test
    void aCreateThatIsNeverAnsweredIsSettledByALookOrStaysUnknown() {
        ObjectStore store = distant();
        proxy.always(PUT, new Fault.Cut(0));
        assertThat(store.putIfAbsent("seen", BYTES)).isTrue();

        proxy.always(_ -> true, new Fault.Drop());
        fails(UNKNOWN, () -> store.putIfAbsent("unseen", BYTES));
        assertThat(open().get("unseen")).isEqualTo(BYTES);
    }

    @Test
    void neitherARefusalNorAnAbsenceSettlesAnEarlierDoubt() {
        ObjectStore store = distant();
        proxy.inject(1, PUT, new Fault.Drop());
        proxy.always(PUT, new Fault.Reply(403, "AccessDenied", false));

        fails(UNKNOWN, () -> store.putIfAbsent("k", BYTES));
        fails(CONFIGURATION, () -> store.putIfAbsent("k", BYTES));
    }

    @ParameterizedTest
    @CsvSource({
        "503, SlowDown, TRANSIENT, TRANSIENT, 6",
        "429, '', TRANSIENT, TRANSIENT, 6",
        "503, '', TRANSIENT, UNKNOWN, 6",
        "403, AccessDenied, CONFIGURATION, CONFIGURATION, 1",
        "404, '', CONFIGURATION, CONFIGURATION, 1",
        "301, PermanentRedirect, CONFIGURATION, CONFIGURATION, 1",
        "400, EntityTooLarge, PERMANENT, PERMANENT, 1"
    })
    void aRefusalHasItsClassAndIsRetriedOnlyIfItMayPass(
            int status, String code, FailureClass ofRead, FailureClass ofWrite, int attempts) {
        ObjectStore store = distant();
        proxy.always(_ -> true, new Fault.Reply(status, code, false));

        fails(ofRead, () -> store.get("k")).withMessageContaining(root + "/k: the store answered " + status);
        assertThat(sent).hasSize(attempts);
        fails(ofWrite, () -> store.replace("k", BYTES));
    }

    @Test
    void aStoreThatGoesAwayIsUnhealthyUntilItReturns() {
        ObjectStore store = distant();
        Traffic traffic = distantRoot(Map.of()).bucket().traffic();
        proxy.cut();

        fails(TRANSIENT, () -> store.get("k"));
        fails(TRANSIENT, () -> store.putIfAbsent("k", BYTES));
        assertThat(traffic.health().failures()).isEqualTo(sent.size());

        proxy.restore();
        assertThat(store.get("k")).isNull();
        assertThat(traffic.health().failures()).isZero();
        assertThat(store.putIfAbsent("k", BYTES)).isTrue();
    }

    @Test
    void aStoreThatNeitherAnswersNorTakesBytesTimesOut() {
        ObjectStore store = distantRoot(Map.of(Settings.TIMEOUT, "400")).objects();
        proxy.always(request -> request.target().endsWith("/k"), new Fault.Hang());

        fails(TRANSIENT, () -> store.get("k")).withMessageContaining("timed out");
        // A busy machine may miss so short a deadline with the first write's check, which is not the subject here.
        while (!succeeds(() -> store.replace("first", BYTES))) {}
        fails(UNKNOWN, () -> store.replace("k", new byte[32 << 20])).withMessageContaining("Write timed out");
    }

    @Test
    void aCutBodyIsReadAgainAndNeverPassesForAShortOne() {
        byte[] bytes = random(100_000);
        open().replace("k", bytes);
        ObjectStore store = distant();
        ByteBuffer target = ByteBuffer.allocateDirect(200_000);

        proxy.inject(1, _ -> true, new Fault.Cut(50_000));
        store.read("k", 10, target);
        assertThat(target.flip()).isEqualTo(ByteBuffer.wrap(bytes, 10, bytes.length - 10));

        proxy.always(_ -> true, new Fault.Cut(50_000));
        fails(TRANSIENT, () -> store.get("k"));
        fails(TRANSIENT, () -> store.read("k", 0, target.clear()));
    }

    @Test
    void aDoubtfulDeleteIsNotSentAgain() {
        ObjectStore store = distant();
        Predicate<Request> delete = request -> request.method().equals("DELETE");
        open().replace("lock", BYTES);

        proxy.inject(1, delete, new Fault.Drop());
        fails(UNKNOWN, () -> store.delete("lock"));
        assertThat(open().get("lock")).isNotNull();

        proxy.inject(1, delete, new Fault.Cut(0));
        store.delete("lock");
        assertThat(open().get("lock")).isNull();
    }

    @Test
    void partsTravelTogetherAndSurviveFaults() {
        byte[] bytes = random(PartedWriter.PART_BYTES + 1);
        ObjectStore store = distant();
        Phaser together = new Phaser(2);
        proxy.inject(1, CloudStoreContract::isPart, new Fault.Cut(0));
        proxy.inject(2, CloudStoreContract::isPart, new Fault.After(together::arriveAndAwaitAdvance));
        proxy.inject(1, CONDITIONAL, new Fault.Cut(0));

        assertThat(write(store, "k", bytes)).isTrue();
        assertThat(together.getPhase()).isPositive();
        assertThat(Arrays.mismatch(open().get("k"), bytes)).isEqualTo(-1);
    }

    @Test
    void anUploadThatLostAPartCannotBeCommitted() {
        try (ObjectStore.Writer writer = distant().create("k")) {
            proxy.inject(1, CloudStoreContract::isPart, new Fault.Reply(400, "BadDigest", false));
            writer.write(ByteBuffer.allocate(PartedWriter.PART_BYTES + 1));

            fails(PERMANENT, writer::commit);
            assertThatIllegalStateException().isThrownBy(writer::commit);
        }
        assertThat(open().list("")).isEmpty();
    }

    @Test
    void aListingGoesOnToItsNextPage() {
        ObjectStore store = distant();
        store.putIfAbsent("a", BYTES);
        store.putIfAbsent("b", BYTES);
        sent.clear();

        // The first page has room only for the probe, which is not a key.
        assertThat(store.list("", "", 1)).containsExactly("a");
        assertThat(sent).hasSize(2);
    }

    @Test
    void aStoreThatIgnoresConditionsIsReadButNeverWritten() {
        open().replace("k", BYTES);
        ObjectStore store = distantRoot(tolerateStripping("if-none-match")).objects();

        assertThat(store.get("k")).isEqualTo(BYTES);
        fails(CONFIGURATION, () -> store.putIfAbsent("k", new byte[1]))
                .withMessageContaining("ignores conditional writes");
        fails(CONFIGURATION, () -> write(store, "k", new byte[1]));
        assertThat(open().get("k")).isEqualTo(BYTES);
    }

    @Test
    void soIsOneThatDropsMetadata() {
        ObjectStore store = distantRoot(tolerateStripping("x-amz-meta-writer", "x-ms-meta-writer"))
                .objects();

        fails(CONFIGURATION, () -> store.putIfAbsent("k", BYTES)).withMessageContaining("drops the metadata");
    }

    @Test
    void theStartOfAnObjectNeverPassesForARange() {
        open().replace("k", BYTES);
        ObjectStore store = distantRoot(tolerateStripping("range")).objects();

        assertThat(store.get("k", 0, 2)).containsExactly(1, 2);
        fails(CONFIGURATION, () -> store.get("k", 1, 2));
        fails(CONFIGURATION, () -> store.read("k", 1, ByteBuffer.allocate(2)));
    }

    @Test
    void aFailedCheckOfTheStoreLeavesNoDoubtAndIsRepeated() {
        ObjectStore store = distantRoot(Map.of()).objects();
        proxy.always(PUT, new Fault.Drop());
        fails(TRANSIENT, () -> store.putIfAbsent("k", BYTES));

        proxy.restore();
        assertThat(store.putIfAbsent("k", BYTES)).isTrue();
    }

    @Test
    void wrongCredentialsAndAMissingBucketAreNotAbsence() {
        ObjectStore stranger = distantRoot(withSecret("aHVudGVyMg==")).objects();
        ObjectStore nowhere =
                Root.parse(root.bucket() + "-gone/a", server.environment()).objects();

        fails(CONFIGURATION, () -> stranger.get("k"))
                .withMessageContaining("403")
                .withMessageNotContaining("aHVudGVyMg");
        fails(CONFIGURATION, () -> stranger.size("k"));
        fails(CONFIGURATION, () -> stranger.putIfAbsent("k", BYTES));
        fails(CONFIGURATION, () -> nowhere.get("k"));
        fails(CONFIGURATION, () -> nowhere.list(""));
    }

    /** Behind the proxy, past its first write, and with its requests from now on in {@link #sent}. */
    ObjectStore distant() {
        Root.Cloud distant = distantRoot(Map.of());
        distant.objects().create("never-committed").close();
        distant.bucket().traffic().listen(sent::add);
        return distant.objects();
    }

    /** A shorter timeout makes for shorter pauses between attempts. */
    Root.Cloud distantRoot(Map<String, String> changes) {
        Map<String, String> settings = new HashMap<>(Map.of(Settings.TIMEOUT, "3000"));
        settings.putAll(changes);
        return server.through(proxy, root, settings);
    }

    static ThrowableAssertAlternative<GraphException> fails(FailureClass expected, ThrowingCallable call) {
        return assertThatExceptionOfType(GraphException.class)
                .isThrownBy(call)
                .matches(e -> FailureClass.of(e) == expected, "is of the class " + expected)
                .withMessageNotContaining(TestStore.SECRET);
    }

    private static boolean succeeds(Runnable call) {
        try {
            call.run();
            return true;
        } catch (GraphException _) {
            return Thread.currentThread().isInterrupted();
        }
    }

    private static boolean isPart(Request request) {
        return request.target().matches(".*(partNumber|blockid)=.*");
    }

    private static byte[] random(int length) {
        byte[] bytes = new byte[length];
        new Random(3).nextBytes(bytes);
        return bytes;
    }
}
