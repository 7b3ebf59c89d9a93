package omnigraph.dataplane;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import com.google.protobuf.UnsafeByteOperations;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import omnigraph.async.Chunk;
import omnigraph.async.wire.Branches;
import omnigraph.async.wire.Wire;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.arrow.ArrowStream;
import org.apache.arrow.flight.impl.Flight;
import org.apache.arrow.flight.impl.Flight.FlightData;
import org.apache.arrow.flight.impl.Flight.FlightDescriptor;
import org.jspecify.annotations.Nullable;

/** The messages of Arrow Flight, to and from what the operations take and give. */
final class FlightMessages {
    private static final int END_OF_STREAM_BYTES = 2 * Integer.BYTES;
    private static final long UNKNOWN = -1;

    private FlightMessages() {}

    static <T> T parse(Parser<T> parser, ByteBuffer message) {
        try {
            return parser.parseFrom(message);
        } catch (InvalidProtocolBufferException e) {
            throw GraphException.invalidInput("not a valid Flight message: " + e.getMessage());
        }
    }

    /** The JSON that a descriptor holds, or that its path stands for. */
    static byte[] command(FlightDescriptor descriptor) {
        if (descriptor.getType() == FlightDescriptor.DescriptorType.CMD) {
            return descriptor.getCmd().toByteArray();
        }
        if (descriptor.getPathCount() != 2) {
            throw GraphException.invalidInput("a descriptor is a command in JSON, or the path GRAPH, TYPE");
        }
        return tableCommand(descriptor.getPath(0), descriptor.getPath(1), null);
    }

    /** A path names a table of {@code main}, and a command that of any other branch. */
    static FlightDescriptor descriptor(String graph, String type, String branch) {
        FlightDescriptor.Builder descriptor = FlightDescriptor.newBuilder();
        if (branch.equals(Branches.MAIN)) {
            descriptor
                    .setType(FlightDescriptor.DescriptorType.PATH)
                    .addPath(graph)
                    .addPath(type);
        } else {
            descriptor
                    .setType(FlightDescriptor.DescriptorType.CMD)
                    .setCmd(ByteString.copyFrom(tableCommand(graph, type, branch)));
        }
        return descriptor.build();
    }

    /** Its ticket is the command again. It names no location, so a client asks whichever server it reaches. */
    static Flight.FlightInfo info(FlightDescriptor descriptor, Chunk emptyStream) {
        var ticket = Flight.Ticket.newBuilder().setTicket(ByteString.copyFrom(command(descriptor)));
        return Flight.FlightInfo.newBuilder()
                .setSchema(schema(emptyStream))
                .setFlightDescriptor(descriptor)
                .addEndpoint(Flight.FlightEndpoint.newBuilder().setTicket(ticket))
                .setTotalRecords(UNKNOWN)
                .setTotalBytes(UNKNOWN)
                .build();
    }

    static ByteString schema(Chunk emptyStream) {
        return ByteString.copyFrom(emptyStream.bytes(), 0, emptyStream.bytes().length - END_OF_STREAM_BYTES);
    }

    /** A piece of an IPC stream, with each of its messages as one of Flight's. */
    static Chunk data(Chunk piece) {
        ByteBuffer stream = ByteBuffer.wrap(piece.bytes()).order(LITTLE_ENDIAN);
        List<FlightData> messages = new ArrayList<>();
        while (stream.hasRemaining()) {
            int headerBytes = stream.getInt();
            // Otherwise it is a marker, or the end.
            if (headerBytes > 0) {
                int bodyBytes = (int) ArrowStream.bodyBytes(stream);
                messages.add(FlightData.newBuilder()
                        .setDataHeader(take(stream, headerBytes))
                        .setDataBody(take(stream, bodyBytes))
                        .build());
            }
        }
        return frame(messages, piece.last());
    }

    static Chunk frame(List<? extends MessageLite> messages, boolean last) {
        ByteBuffer out = ByteBuffer.allocate(messages.stream()
                .mapToInt(each -> Grpc.PREFIX_BYTES + each.getSerializedSize())
                .sum());
        try {
            for (MessageLite message : messages) {
                int size = message.getSerializedSize();
                Grpc.writePrefix(out, size);
                message.writeTo(CodedOutputStream.newInstance(out.array(), out.position(), size));
                out.position(out.position() + size);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Chunk(out.array(), last);
    }

    private static ByteString take(ByteBuffer stream, int bytes) {
        stream.position(stream.position() + bytes);
        return UnsafeByteOperations.unsafeWrap(stream.array(), stream.arrayOffset() + stream.position() - bytes, bytes);
    }

    private static byte[] tableCommand(String graph, String type, @Nullable String branch) {
        Wire command = json -> {
            json.writeStringField("graph", graph);
            json.writeStringField("type", type);
            Wire.writeOptional(json, "branch", branch);
        };
        return command.toJson();
    }
}
