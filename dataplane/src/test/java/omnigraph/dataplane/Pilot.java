package omnigraph.dataplane;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import omnigraph.async.wire.Json;
import org.apache.arrow.flight.*;
import org.apache.arrow.flight.Ticket;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.util.AutoCloseables;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Arrow's own Flight client, as one actor. In a command, single quotes stand for double ones. */
final class Pilot implements AutoCloseable {
    final FlightClient client;

    private final BufferAllocator allocator = new RootAllocator();
    private final String token;
    private final List<FlightStream> opened = new ArrayList<>();

    Pilot(Server server, String token) {
        this(server, token, UnaryOperator.identity());
    }

    Pilot(Server server, String token, UnaryOperator<FlightClient.Builder> settings) {
        this.token = token;
        client = settings.apply(FlightClient.builder(
                        allocator,
                        Location.forGrpcInsecure(
                                "127.0.0.1", server.flightPort().orElseThrow())))
                .build();
    }

    /** Names and values alternate. */
    CallOption options(String... headers) {
        var all = new FlightCallHeaders();
        if (token != null) {
            all.insert("authorization", "Bearer " + token);
        }
        for (int i = 0; i < headers.length; i += 2) {
            all.insert(headers[i], headers[i + 1]);
        }
        return new HeaderCallOption(all);
    }

    static byte[] json(String command) {
        return command.replace('\'', '"').getBytes(UTF_8);
    }

    FlightStream open(String command) {
        opened.add(client.getStream(new Ticket(json(command)), options()));
        return opened.getLast();
    }

    ArrowTable get(String command, String... headers) throws Exception {
        return get(new Ticket(json(command)), headers);
    }

    ArrowTable get(Ticket ticket, String... headers) throws Exception {
        try (FlightStream stream = client.getStream(ticket, options(headers))) {
            return ArrowTable.read(stream.getRoot(), stream::next);
        }
    }

    FlightInfo info(String command) {
        return client.getInfo(FlightDescriptor.command(json(command)), options());
    }

    List<String> list(String criteria) {
        List<String> names = new ArrayList<>();
        for (FlightInfo info : client.listFlights(new Criteria(json(criteria)), options())) {
            FlightDescriptor descriptor = info.getDescriptor();
            names.add(
                    descriptor.isCommand()
                            ? new String(descriptor.getCommand(), UTF_8)
                            : String.join("/", descriptor.getPath()));
        }
        return names;
    }

    /** A load of two columns: text, and a number. */
    Upload put(String command, String text, String number, String... headers) {
        return new Upload(command, text, number, headers);
    }

    static void assertRefused(FlightStatusCode status, String message, ThrowingCallable call) {
        assertThatThrownBy(call).isInstanceOfSatisfying(FlightRuntimeException.class, refusal -> {
            assertThat(refusal.status().code()).as(refusal.getMessage()).isEqualTo(status);
            assertThat(refusal.status().description()).contains(message);
        });
    }

    @Override
    public void close() throws Exception {
        AutoCloseables.close(opened);
        client.close();
    }

    final class Upload {
        private final VarCharVector texts;
        private final IntVector numbers;
        private final VectorSchemaRoot root;
        private final FlightClient.ClientStreamListener call;
        private String receipt;

        private Upload(String command, String text, String number, String... headers) {
            texts = new VarCharVector(text, allocator);
            numbers = new IntVector(number, allocator);
            root = VectorSchemaRoot.of(texts, numbers);
            var receipts = new AsyncPutListener() {
                @Override
                public void onNext(PutResult result) {
                    receipt = UTF_8.decode(result.getApplicationMetadata().nioBuffer())
                            .toString();
                }
            };
            String counted = command.contains("'rows'") ? command : TestServer.with(command, "'rows': 'unknown'");
            call = client.startPut(FlightDescriptor.command(json(counted)), root, receipts, options(headers));
        }

        /** One batch, whose texts are the prefix and the row's index. */
        Upload send(String prefix, int rows, IntUnaryOperator number) {
            root.allocateNew();
            for (int row = 0; row < rows; row++) {
                texts.setSafe(row, (prefix + row).getBytes(UTF_8));
                numbers.setSafe(row, number.applyAsInt(row));
            }
            root.setRowCount(rows);
            call.putNext();
            return this;
        }

        void cancel() {
            call.error(new IllegalStateException("the client gave up"));
            root.close();
        }

        Map<String, Object> finish() {
            try (root) {
                call.completed();
                call.getResult();
                return Json.parseObject(receipt.getBytes(UTF_8), "the receipt");
            }
        }
    }
}
