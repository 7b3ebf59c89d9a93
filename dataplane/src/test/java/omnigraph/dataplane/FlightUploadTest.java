package omnigraph.dataplane;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import com.google.protobuf.MessageLite;
import io.smallrye.mutiny.Multi;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import omnigraph.async.Chunk;
import omnigraph.async.arrow.ResultArrow;
import omnigraph.async.wire.Problem;
import omnigraph.async.wire.Target;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.Scalar;
import omnigraph.graph.result.ResultColumn;
import omnigraph.graph.result.Rows;
import org.apache.arrow.flight.impl.Flight.FlightData;
import org.junit.jupiter.api.Test;

class FlightUploadTest {
    private static final FlightData DESCRIPTOR = FlightData.newBuilder()
            .setFlightDescriptor(FlightMessages.descriptor("bikes", "Dock", "main"))
            .build();
    private static final byte[] STREAM = docks("pier", "park");

    @Test
    void givesTheSameStreamWhereverThePiecesAreCut() {
        byte[] body = body();
        for (int size = 1; size <= body.length; size++) {
            assertThat(convert(body, size, 1 << 20)).isEqualTo(STREAM);
        }
    }

    @Test
    void aBodyThatEndsWithinAMessageGetsNoEndOfStream() {
        byte[] body = body();
        int whole = 0;
        for (int length = 1; length <= body.length; length++) {
            try {
                convert(Arrays.copyOf(body, length), 7, 1 << 20);
                whole++;
            } catch (GraphException refusal) {
                assertThat(refusal).hasMessageContaining("ends within a message");
            }
        }
        assertThat(whole)
                .as("after the descriptor, the schema, the batch and the note")
                .isEqualTo(4);
    }

    @Test
    void refusesMessagesWhosePartsDisagree() throws IOException {
        FlightData batch = messages().getLast();
        assertRefused("does not begin with a descriptor", batch);
        assertRefused(
                "lacks the body", DESCRIPTOR, batch.toBuilder().clearDataBody().build());
        assertRefused(
                "not as long as the header",
                DESCRIPTOR,
                batch.toBuilder()
                        .setDataBody(batch.getDataBody().concat(ByteString.copyFrom(STREAM)))
                        .build());
        assertRefused(
                "not as long as the header",
                DESCRIPTOR,
                batch.toBuilder().clearDataHeader().build());
        assertRefused(
                "header is damaged",
                DESCRIPTOR,
                batch.toBuilder()
                        .setDataHeader(ByteString.copyFromUtf8("zzzzzzzz"))
                        .build());
    }

    @Test
    void refusesALargeBatchBeforeItsBody() {
        byte[] body = body();
        assertThatThrownBy(() -> convert(Arrays.copyOf(body, body.length - 20), 9, 8))
                .hasMessageContainingAll("max_chunksize", "load_record_max_bytes");
    }

    @Test
    void damageIsOnlyEverARefusal() {
        var random = new Random(9);
        int refused = 0;
        for (int round = 0; round < 5_000; round++) {
            byte[] body = body();
            body[random.nextInt(body.length)] = (byte) random.nextInt();
            try {
                convert(body, 1 + random.nextInt(64), 1 << 20);
            } catch (GraphException refusal) {
                assertThat(Problem.of(refusal).status()).isIn(400, 413, 415);
                refused++;
            }
        }
        assertThat(refused).isPositive();
    }

    /** An IPC stream of the one column that a dock needs. */
    static byte[] docks(String... codes) {
        Rows rows = Rows.of(
                "docks",
                List.of(new ResultColumn.Value("code", Scalar.STRING)),
                Stream.of(codes).map(code -> new Object[] {code}).toList());
        return new ResultArrow(rows, Target.of(null, null), null).next().bytes();
    }

    private static List<FlightData> messages() throws IOException {
        ByteBuffer frames =
                ByteBuffer.wrap(FlightMessages.data(new Chunk(STREAM, true)).bytes());
        List<FlightData> messages = new ArrayList<>();
        while (frames.hasRemaining()) {
            byte[] message = new byte[(int) Grpc.readPrefix(frames)];
            frames.get(message);
            messages.add(FlightData.parseFrom(message));
        }
        return messages;
    }

    private static byte[] body() {
        var body = new ByteArrayOutputStream();
        body.writeBytes(FlightMessages.frame(List.of(DESCRIPTOR), false).bytes());
        body.writeBytes(FlightMessages.data(new Chunk(STREAM, true)).bytes());
        body.writeBytes(FlightMessages.frame(
                        List.of(FlightData.newBuilder()
                                .setAppMetadata(ByteString.copyFromUtf8("note"))
                                .build()),
                        true)
                .bytes());
        return body.toByteArray();
    }

    private static void assertRefused(String problem, MessageLite... messages) {
        assertThatThrownBy(() ->
                        convert(FlightMessages.frame(List.of(messages), true).bytes(), 50, 1 << 20))
                .isInstanceOf(GraphException.class)
                .hasMessageContaining(problem);
    }

    private static byte[] convert(byte[] body, int pieceBytes, long batchMaxBytes) {
        Multi<ByteBuffer> pieces = Multi.createFrom()
                .range(0, Math.ceilDiv(body.length, pieceBytes))
                .map(i -> ByteBuffer.wrap(body, i * pieceBytes, Math.min(pieceBytes, body.length - i * pieceBytes)));
        var stream = new ByteArrayOutputStream();
        for (ByteBuffer piece : new FlightUpload(batchMaxBytes)
                .toIpc(pieces)
                .collect()
                .asList()
                .await()
                .indefinitely()) {
            stream.write(piece.array(), piece.arrayOffset() + piece.position(), piece.remaining());
        }
        return stream.toByteArray();
    }
}
