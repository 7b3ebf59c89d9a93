package omnigraph.dataplane;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import omnigraph.async.wire.Json;

/** HTTP/1.1 on a plain socket, so that a test decides every byte and when it is sent or read. */
final class Client implements AutoCloseable {
    private static final int READ_TIMEOUT_MILLIS = 60_000;

    private final Socket socket;
    private final InputStream in;
    private final String actor;

    /** Of the latest reply. It is kept out of the headers, so that replies can be equal. */
    String requestId;

    record Reply(int status, Map<String, String> headers, String body) {
        /** The value at a path of keys. */
        Object at(String... path) {
            Object value = Json.parseObject(body.getBytes(UTF_8), "the reply");
            for (String key : path) {
                value = ((Map<?, ?>) value).get(key);
            }
            return value;
        }

        Reply ok() {
            assertThat(status).as(body).isEqualTo(200);
            assertThat(headers).containsEntry("Omnigraph-Http-Api", "0.14");
            return this;
        }

        Reply refused(int expected, String code, String text) {
            assertThat(status).as(body).isEqualTo(expected);
            assertThat(headers)
                    .containsEntry("Omnigraph-Http-Api", "0.14")
                    .containsEntry("Content-Type", "application/json");
            assertThat(at("code")).isEqualTo(code);
            assertThat(at("error")).asString().contains(text);
            assertThat(at("disposition", "effects")).isEqualTo("none");
            return this;
        }
    }

    /** Sends no credential if the actor is null. */
    Client(int port, String actor) throws IOException {
        this.actor = actor;
        socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setSoTimeout(READ_TIMEOUT_MILLIS);
        socket.setTcpNoDelay(true);
        in = new BufferedInputStream(socket.getInputStream());
    }

    Reply get(String path, String... headers) throws IOException {
        return sendHead("GET", path, headers).reply();
    }

    Reply post(String path, String body, String... headers) throws IOException {
        return sendPost(path, body, headers).reply();
    }

    Client sendPost(String path, String body, String... headers) throws IOException {
        List<String> all = new ArrayList<>(List.of(headers));
        all.add("Content-Length: " + body.getBytes(UTF_8).length);
        return sendHead("POST", path, all.toArray(String[]::new)).send(body);
    }

    /** A path that does not start with a slash is under the graph {@code bikes}. */
    Client sendHead(String method, String path, String... headers) throws IOException {
        List<String> lines = new ArrayList<>(List.of(headers));
        if (lines.stream().noneMatch(line -> line.startsWith("Host:"))) {
            lines.add("Host: localhost");
        }
        if (actor != null) {
            lines.add("Authorization: Bearer " + actor);
        }
        lines.addFirst(method + " " + (path.startsWith("/") ? path : "/graphs/bikes/" + path) + " HTTP/1.1");
        return send(String.join("\r\n", lines) + "\r\n\r\n");
    }

    Client sendChunk(String text) throws IOException {
        return send("%x\r\n%s\r\n".formatted(text.getBytes(UTF_8).length, text));
    }

    Client send(String text) throws IOException {
        return send(text.getBytes(UTF_8));
    }

    Client send(byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
        return this;
    }

    Reply reply() throws IOException {
        Reply head = head();
        return new Reply(head.status, head.headers, body(head));
    }

    Reply head() throws IOException {
        int status = Integer.parseInt(line().split(" ", -1)[1]);
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String line = line(); !line.isEmpty(); line = line()) {
            String[] header = line.split(": ", 2);
            headers.put(header[0], header[1]);
        }
        requestId = headers.remove("X-Request-Id");
        return new Reply(status, headers, "");
    }

    /** Throws if the body is cut short. */
    String body(Reply head) throws IOException {
        if (head.headers.containsKey("Content-Length")) {
            return new String(bytes(Integer.parseInt(head.headers.get("Content-Length"))), UTF_8);
        }
        if (!head.headers.containsKey("Transfer-Encoding")) {
            return new String(in.readAllBytes(), UTF_8);
        }
        return new String(chunks().readAllBytes(), UTF_8);
    }

    /** A body that comes in chunks, as they arrive. Reading throws if it is cut short. */
    InputStream chunks() {
        return new InputStream() {
            private ByteArrayInputStream chunk = new ByteArrayInputStream(new byte[0]);
            private boolean ended;

            @Override
            public int read() throws IOException {
                return filled().read();
            }

            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                return length == 0 ? 0 : filled().read(bytes, offset, length);
            }

            private InputStream filled() throws IOException {
                if (chunk.available() == 0 && !ended) {
                    chunk = new ByteArrayInputStream(bytes(Integer.parseInt(line(), 16)));
                    ended = chunk.available() == 0;
                    line();
                }
                return chunk;
            }
        };
    }

    /** Waits for the server to hang up, or to send something else. */
    boolean isHungUpOn() throws IOException {
        return in.read() < 0;
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private byte[] bytes(int count) throws IOException {
        byte[] bytes = in.readNBytes(count);
        if (bytes.length < count) {
            throw new EOFException();
        }
        return bytes;
    }

    private String line() throws IOException {
        var line = new ByteArrayOutputStream();
        for (byte next = bytes(1)[0]; next != '\n'; next = bytes(1)[0]) {
            line.write(next);
        }
        return line.toString(UTF_8).stripTrailing();
    }
}
