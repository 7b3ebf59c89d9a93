package omnigraph.dataplane;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.WireFormat;
import io.smallrye.mutiny.Multi;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import omnigraph.graph.arrow.ArrowStream;
import org.apache.arrow.flight.impl.Flight.FlightData;
import org.apache.arrow.flight.impl.Flight.FlightDescriptor;
import org.jspecify.annotations.Nullable;

/**
 * Turns the body of a DoPut into an Arrow IPC stream as its pieces come. Protobuf's parser wants a message whole, and a
 * message holds a whole record batch, so this walks the fields itself and keeps only descriptors and headers.
 */
final class FlightUpload {
    private static final int DESCRIPTOR_MAX_BYTES = 32 << 10;
    private static final int VARINT_MAX_BITS = 35;
    private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

    private enum Expecting {
        PREFIX,
        TAG,
        LENGTH,
        VALUE
    }

    private final long batchMaxBytes;
    private final ByteArrayOutputStream kept = new ByteArrayOutputStream();
    private final List<ByteBuffer> made = new ArrayList<>();
    private @Nullable FlightDescriptor descriptor;
    private Expecting expecting = Expecting.PREFIX;
    private long leftOfMessage;
    private boolean hasHeader;
    private long owedBody;
    private int field;
    private long leftOfValue;
    private long varint;
    private int varintBits;

    FlightUpload(long batchMaxBytes) {
        this.batchMaxBytes = batchMaxBytes;
    }

    /** Reads no further than the descriptor, and says whether that has come. */
    boolean findDescriptor(ByteBuffer piece) {
        while (descriptor == null && piece.hasRemaining()) {
            step(piece);
        }
        return descriptor != null;
    }

    FlightDescriptor descriptor() {
        return requireNonNull(descriptor);
    }

    /** The stream gets its end only if the body has ended, and between two messages. */
    Multi<ByteBuffer> toIpc(Multi<ByteBuffer> body) {
        return body.map(this::convert).onCompletion().continueWith(() -> List.of(end()));
    }

    private ByteBuffer convert(ByteBuffer piece) {
        made.clear();
        while (piece.hasRemaining()) {
            step(piece);
        }
        if (made.size() <= 1) {
            return made.isEmpty() ? NOTHING : made.getFirst();
        }
        ByteBuffer joined = ByteBuffer.allocate(
                made.stream().mapToInt(ByteBuffer::remaining).sum());
        made.forEach(joined::put);
        return joined.flip();
    }

    private ByteBuffer end() {
        require(expecting == Expecting.PREFIX && kept.size() == 0, "the upload ends within a message");
        return ArrowStream.framed(new byte[0]);
    }

    private void step(ByteBuffer piece) {
        switch (expecting) {
            case PREFIX -> readPrefix(piece);
            case TAG, LENGTH -> readVarint(piece.get());
            case VALUE -> readValue(piece);
        }
    }

    private void readPrefix(ByteBuffer piece) {
        kept.write(piece.get());
        if (kept.size() == Grpc.PREFIX_BYTES) {
            leftOfMessage = Grpc.readPrefix(ByteBuffer.wrap(takeKept()));
            hasHeader = false;
            nextField();
        }
    }

    private void readVarint(byte next) {
        require(leftOfMessage-- > 0 && varintBits < VARINT_MAX_BITS, "a message is not valid protobuf");
        varint |= (next & 0x7FL) << varintBits;
        varintBits += 7;
        if (next >= 0) {
            long value = varint;
            varint = 0;
            varintBits = 0;
            if (expecting == Expecting.TAG) {
                beginField((int) value);
            } else {
                beginValue(value);
            }
        }
    }

    private void beginField(int tag) {
        require(
                WireFormat.getTagWireType(tag) == WireFormat.WIRETYPE_LENGTH_DELIMITED,
                "a message is not a FlightData");
        field = WireFormat.getTagFieldNumber(tag);
        require(
                descriptor != null || field == FlightData.FLIGHT_DESCRIPTOR_FIELD_NUMBER,
                "the upload does not begin with a descriptor");
        expecting = Expecting.LENGTH;
    }

    private void beginValue(long length) {
        require(length <= leftOfMessage, "a field is longer than its message");
        leftOfMessage -= length;
        leftOfValue = length;
        if (field == FlightData.FLIGHT_DESCRIPTOR_FIELD_NUMBER) {
            require(length <= DESCRIPTOR_MAX_BYTES, "a descriptor has more than " + DESCRIPTOR_MAX_BYTES + " bytes");
        } else if (field == FlightData.DATA_HEADER_FIELD_NUMBER) {
            require(!hasHeader, "a message has two headers");
            ArrowStream.checkHeader(length);
            hasHeader = true;
        } else if (field == FlightData.DATA_BODY_FIELD_NUMBER) {
            require(length == owedBody, "a body is not as long as the header before it says");
            owedBody = 0;
        }
        expecting = Expecting.VALUE;
        if (length == 0) {
            endValue();
        }
    }

    private void readValue(ByteBuffer piece) {
        int bytes = (int) Math.min(leftOfValue, piece.remaining());
        if (field == FlightData.DATA_BODY_FIELD_NUMBER) {
            made.add(piece.slice(piece.position(), bytes));
        } else if (field == FlightData.DATA_HEADER_FIELD_NUMBER || descriptor == null) {
            byte[] copy = new byte[bytes];
            piece.get(piece.position(), copy);
            kept.writeBytes(copy);
        }
        piece.position(piece.position() + bytes);
        leftOfValue -= bytes;
        if (leftOfValue == 0) {
            endValue();
        }
    }

    private void endValue() {
        byte[] value = takeKept();
        if (descriptor == null) {
            descriptor = FlightMessages.parse(FlightDescriptor.parser(), ByteBuffer.wrap(value));
        } else if (value.length > 0) {
            owedBody = ArrowStream.bodyBytes(ByteBuffer.wrap(value));
            // The load would refuse it too, but only after all of it had been sent.
            ArrowStream.checkBody(owedBody, batchMaxBytes);
            made.add(ArrowStream.framed(value));
        }
        nextField();
    }

    private void nextField() {
        expecting = leftOfMessage > 0 ? Expecting.TAG : Expecting.PREFIX;
        if (leftOfMessage == 0) {
            require(descriptor != null, "the upload does not begin with a descriptor");
            require(owedBody == 0, "a message lacks the body that its header announces");
        }
    }

    private byte[] takeKept() {
        byte[] bytes = kept.toByteArray();
        kept.reset();
        return bytes;
    }

    private static void require(boolean condition, String problem) {
        if (!condition) {
            throw ArrowStream.malformed(problem);
        }
    }
}
