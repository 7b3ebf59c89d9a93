package omnigraph.dataplane;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import omnigraph.async.wire.Json;

/** Reads Server-Sent Events as a browser does, to which a carriage return ends a line too. */
final class Subscriber {
    private final BufferedReader lines;

    /** A comment is an event without a name. */
    record Event(String name, String id, Map<String, Object> data) {
        List<Object> changedIds() {
            return ((List<?>) data.get("changes"))
                    .stream()
                            .<Object>map(change -> ((Map<?, ?>) change).get("id"))
                            .toList();
        }
    }

    Subscriber(Client client, String query, String... headers) throws IOException {
        this(client, "", query, headers);
    }

    /** {@code graph} is the path before {@code changes}. */
    static Subscriber to(String graph, Client client) throws IOException {
        return new Subscriber(client, graph, "", new String[0]);
    }

    private Subscriber(Client client, String graph, String query, String[] headers) throws IOException {
        String[] all = Stream.concat(Stream.of("Accept: application/json;q=0.5, text/event-stream"), Stream.of(headers))
                .toArray(String[]::new);
        Client.Reply head =
                client.sendHead("GET", graph + "changes?" + query, all).head().ok();
        assertThat(head.headers()).containsEntry("Content-Type", "text/event-stream");
        lines = new BufferedReader(new InputStreamReader(client.chunks(), UTF_8));
    }

    /** Null at a clean end. */
    Event next() throws IOException {
        Map<String, String> fields = new HashMap<>();
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            if (line.isEmpty()) {
                byte[] data = fields.getOrDefault("data", "{}").getBytes(UTF_8);
                return new Event(fields.get("event"), fields.get("id"), Json.parseObject(data, "an event"));
            }
            String[] field = line.split(": ", 2);
            assertThat(fields.put(field[0], field[1])).isNull();
        }
        assertThat(fields).isEmpty();
        return null;
    }

    /** Passes over comments. */
    Event next(String name) throws IOException {
        Event event = next();
        while (event.name == null) {
            event = next();
        }
        assertThat(event.name).as("%s", event).isEqualTo(name);
        return event;
    }
}
