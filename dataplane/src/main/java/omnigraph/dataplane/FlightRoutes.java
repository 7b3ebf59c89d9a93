package omnigraph.dataplane;

import static io.vertx.core.http.HttpMethod.POST;
import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import omnigraph.admission.Limit;
import omnigraph.async.Chunk;
import omnigraph.async.HostedGraph;
import omnigraph.async.LoadData;
import omnigraph.async.LongRun;
import omnigraph.async.Sender;
import omnigraph.async.arrow.TableOperations;
import omnigraph.async.wire.ArrowLoad;
import omnigraph.async.wire.Branches;
import omnigraph.async.wire.Fields;
import omnigraph.async.wire.LoadRequest;
import omnigraph.async.wire.ReadRequest;
import omnigraph.async.wire.ResultFormat;
import omnigraph.async.wire.Statement;
import omnigraph.async.wire.Target;
import omnigraph.async.wire.Ticket;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.mcp.Venue;
import org.apache.arrow.flight.impl.Flight;
import org.apache.arrow.flight.impl.Flight.FlightDescriptor;
import org.jspecify.annotations.Nullable;

/** The calls of Arrow Flight. Once its first message has named the graph, a call goes the way of any request. */
record FlightRoutes(Pipeline pipeline) {
    private static final String SERVICE = "/arrow.flight.protocol.FlightService/";

    static final String PUT = SERVICE + "DoPut";

    Routes routes() {
        return new Routes()
                .add(POST, SERVICE + "DoGet", unary(Flight.Ticket.parser(), this::get))
                .add(POST, SERVICE + "GetFlightInfo", unary(FlightDescriptor.parser(), this::info))
                .add(POST, SERVICE + "GetSchema", unary(FlightDescriptor.parser(), this::schema))
                .add(POST, SERVICE + "ListFlights", unary(Flight.Criteria.parser(), this::list))
                .add(
                        POST,
                        SERVICE + "ListActions",
                        unary(
                                Flight.Empty.parser(),
                                (exchange, _) ->
                                        answer(exchange, Uni.createFrom().item(List.of()))))
                .add(POST, PUT, this::put)
                .add(POST, SERVICE, "", (_, _) -> {
                    throw new GraphException(
                            ErrorCode.METHOD_NOT_ALLOWED,
                            "this server has DoGet, DoPut, GetFlightInfo, GetSchema and ListFlights. It needs no handshake:"
                                    + " send the header 'authorization: Bearer TOKEN' with each call");
                });
    }

    /** A large message is handed over on a worker. */
    private static <T> Consumer<Exchange> unary(Parser<T> parser, BiConsumer<Exchange, T> call) {
        return exchange -> exchange.body()
                .collect(
                        Limit.JSON_BODY_MAX_BYTES,
                        body -> call.accept(exchange, FlightMessages.parse(parser, Grpc.onlyMessage(body))));
    }

    private void get(Exchange exchange, Flight.Ticket message) {
        Ticket ticket = Ticket.parse(message.getTicket().toByteArray());
        read(
                exchange,
                ticket.graph(),
                graph -> Grpc.stream(
                        exchange,
                        rows(exchange.actor(), graph, ticket, ResultFormat.ARROW)
                                .map(FlightMessages::data)));
    }

    private void info(Exchange exchange, FlightDescriptor descriptor) {
        describe(exchange, descriptor, schema -> FlightMessages.info(descriptor, schema));
    }

    private void schema(Exchange exchange, FlightDescriptor descriptor) {
        describe(
                exchange,
                descriptor,
                schema -> Flight.SchemaResult.newBuilder()
                        .setSchema(FlightMessages.schema(schema))
                        .build());
    }

    private void describe(Exchange exchange, FlightDescriptor descriptor, Function<Chunk, MessageLite> answer) {
        Ticket ticket = Ticket.parse(FlightMessages.command(descriptor));
        read(
                exchange,
                ticket.graph(),
                graph -> Grpc.stream(
                        exchange,
                        rows(exchange.actor(), graph, ticket, ResultFormat.ARROW_SCHEMA)
                                .map(schema -> FlightMessages.frame(List.of(answer.apply(schema)), true))));
    }

    private static Multi<Chunk> rows(@Nullable String actor, Mounts.Mount graph, Ticket ticket, ResultFormat format) {
        Venue venue = requireNonNull(graph.venue());
        return switch (ticket) {
            case Ticket.Query query ->
                venue.operations().query(actor, query.request().as(format));
            case Ticket.Stored call ->
                venue.stored().find(actor, call.name()).onItem().transformToMulti(query -> {
                    var statement = new Statement(query.source(), query.name(), call.params(), Map.of());
                    return venue.operations().query(actor, new ReadRequest(statement, call.target(), format));
                });
            case Ticket.Table table -> {
                var tables = new TableOperations(requireNonNull(graph.host()));
                yield format == ResultFormat.ARROW
                        ? tables.scan(actor, table.request())
                        : tables.schema(actor, table.request()).toMulti();
            }
        };
    }

    private void list(Exchange exchange, Flight.Criteria criteria) {
        Fields given = Fields.parseOptional(criteria.getExpression().toByteArray(), List.of("graph", "branch"));
        String id = given.text("graph");
        String branch = Branches.orMain(given.text("branch"));
        String actor = exchange.actor();
        if (id != null) {
            read(exchange, id, graph -> answer(exchange, tables(actor, id, requireNonNull(graph.host()), branch)));
            return;
        }
        exchange.onLoop(() -> pipeline.onceAbreast(
                exchange,
                () -> answer(
                        exchange,
                        Multi.createFrom()
                                .iterable(pipeline.mounts().all())
                                .filter(graph -> graph.host() != null && graph.answers(actor))
                                .onItem()
                                .transformToUniAndConcatenate(graph -> new LongRun(requireNonNull(graph.host()))
                                        .run(now -> tables(actor, graph.id(), now, branch))
                                        .onFailure(FlightRoutes::isHidden)
                                        .recoverWithItem(List.of()))
                                .<Flight.FlightInfo>flatMap(Multi.createFrom()::iterable)
                                .collect()
                                .asList())));
    }

    private static boolean isHidden(Throwable failure) {
        return failure instanceof GraphException e
                && (e.code() == ErrorCode.FORBIDDEN || e.code() == ErrorCode.NOT_FOUND);
    }

    private static Uni<List<Flight.FlightInfo>> tables(
            @Nullable String actor, String graph, HostedGraph host, String branch) {
        return new TableOperations(host)
                .list(actor, new Target.Head(branch))
                .map(tables -> tables.stream()
                        .map(table -> FlightMessages.info(
                                FlightMessages.descriptor(graph, table.type(), branch), table.schema()))
                        .toList());
    }

    private void put(Exchange exchange) {
        var start = new FlightUpload(0);
        exchange.body().peek(start::findDescriptor, () -> {
            ArrowLoad load = ArrowLoad.parse(FlightMessages.command(start.descriptor()));
            pipeline.toGraph(load.graph(), exchange, graph -> load(exchange, graph, load.request()));
        });
    }

    private static void load(Exchange exchange, Mounts.Mount graph, LoadRequest request) {
        Sender sender = exchange.sender();
        var upload =
                new FlightUpload(requireNonNull(graph.host()).graph().options().recordMaxBytes());
        var data = new LoadData.Remote(upload.toIpc(exchange.body().stream()), -1);
        exchange.acknowledge(requireNonNull(graph.venue()).operations().load(sender, request, data), receipt -> {
            var result = Flight.PutResult.newBuilder().setAppMetadata(ByteString.copyFrom(receipt.toJson()));
            var _ = Grpc.send(exchange, FlightMessages.frame(List.of(result.build()), true), false);
        });
    }

    private void read(Exchange exchange, String id, Consumer<Mounts.Mount> read) {
        exchange.onLoop(() -> pipeline.toGraph(
                id,
                exchange,
                graph -> new MinCommit(requireNonNull(graph.host()).graph().hosting())
                        .run(exchange, _ -> read.accept(graph))));
    }

    private static void answer(Exchange exchange, Uni<? extends List<? extends MessageLite>> messages) {
        Grpc.stream(
                exchange, messages.map(all -> FlightMessages.frame(all, true)).toMulti());
    }
}
