package omnigraph.storage.cloud;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import omnigraph.storage.Ports;

/** An HTTP/1.1 proxy before a loopback server, which delays, harms or refuses requests. They must not be chunked. */
public final class FaultProxy implements AutoCloseable {
    /** The request line and the headers, as they were sent. */
    public record Request(String head) {
        public String method() {
            return head.substring(0, head.indexOf(' '));
        }

        /** The path and the query. */
        public String target() {
            return head.split(" ", 3)[1];
        }

        /** Empty if there is none. */
        public String header(String name) {
            Matcher line = line(name).matcher(head);
            return line.find() ? line.group(1) : "";
        }

        private Request without(String name) {
            return new Request(line(name).matcher(head).replaceAll(""));
        }

        private static Pattern line(String name) {
            return Pattern.compile("(?im)^" + name + ": *(.*)\r\n");
        }
    }

    public sealed interface Fault {
        /** The server carries out the request, but the connection closes after this many bytes of its response. */
        record Cut(int bytes) implements Fault {}

        /** The server never sees the request, and the connection closes. */
        record Drop() implements Fault {}

        /** Nothing more is read or answered on the connection. */
        record Hang() implements Fault {}

        /** The proxy answers, with a store's error code, after the server has carried out the request or instead. */
        record Reply(int status, String code, boolean carriedOut) implements Fault {}

        /** The request goes on without these headers. */
        record Strip(List<String> headers) implements Fault {}

        /** The request goes on after this has run. */
        record After(Runnable action) implements Fault {}
    }

    private record Rule(Predicate<Request> applies, Fault fault, AtomicLong left) {}

    private static final Fault NONE = new Fault.Strip(List.of());

    private final int serverPort;
    private final int port = Ports.free();
    private final List<Rule> rules = new CopyOnWriteArrayList<>();
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final AtomicLong requests = new AtomicLong();
    private volatile Duration delay = Duration.ZERO;
    private ServerSocket listener;
    private Thread acceptor;

    public FaultProxy(int serverPort) {
        this.serverPort = serverPort;
        restore();
    }

    public int port() {
        return port;
    }

    /** How many have arrived. */
    public long requests() {
        return requests.get();
    }

    /** Holds every request this long. */
    public void delay(Duration added) {
        delay = added;
    }

    /** Of the rules that apply to a request and are not used up, the earliest wins. */
    public void inject(long times, Predicate<Request> applies, Fault fault) {
        rules.add(new Rule(applies, fault, new AtomicLong(times)));
    }

    public void always(Predicate<Request> applies, Fault fault) {
        inject(Long.MAX_VALUE, applies, fault);
    }

    /** The server goes away: connections are closed, and new ones refused. */
    public synchronized void cut() {
        try {
            listener.close();
            acceptor.join();
            for (Socket socket : sockets) {
                socket.close();
            }
            sockets.clear();
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Ends a cut and forgets every rule. The delay stays. */
    public synchronized void restore() {
        rules.clear();
        try {
            if (listener == null || listener.isClosed()) {
                ServerSocket opened = new ServerSocket();
                opened.setReuseAddress(true);
                opened.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 1024);
                listener = opened;
                acceptor = spawn(() -> accept(opened));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        cut();
    }

    private void accept(ServerSocket from) throws IOException {
        while (true) {
            Socket client = track(from.accept());
            spawn(() -> {
                try (client) {
                    serve(client);
                } finally {
                    sockets.remove(client);
                }
            });
        }
    }

    private void serve(Socket client) throws IOException, InterruptedException {
        InputStream in = new BufferedInputStream(client.getInputStream());
        try (Socket server = connect()) {
            spawn(() -> {
                try (client) {
                    server.getInputStream().transferTo(client.getOutputStream());
                }
            });
            while (relay(readHead(in), in, client, server)) {}
        }
    }

    /** False if the connection is to be closed. */
    private boolean relay(Request request, InputStream in, Socket client, Socket server)
            throws IOException, InterruptedException {
        requests.incrementAndGet();
        Fault fault = rules.stream()
                .filter(rule -> rule.applies.test(request) && rule.left.getAndDecrement() > 0)
                .map(Rule::fault)
                .findFirst()
                .orElse(NONE);
        Thread.sleep(delay);
        OutputStream out = client.getOutputStream();
        switch (fault) {
            case Fault.Strip(List<String> headers) -> {
                Request stripped = request;
                for (String name : headers) {
                    stripped = stripped.without(name);
                }
                forward(stripped, in, server.getOutputStream());
                return true;
            }
            case Fault.After(Runnable action) -> {
                action.run();
                forward(request, in, server.getOutputStream());
                return true;
            }
            case Fault.Drop() -> {}
            case Fault.Hang() -> {
                while (!client.isClosed()) {
                    Thread.sleep(50);
                }
            }
            case Fault.Cut(int bytes) -> out.write(carryOut(request, in), 0, bytes);
            case Fault.Reply(int status, String code, boolean carriedOut) -> {
                if (carriedOut) {
                    carryOut(request, in);
                } else {
                    forward(request, in, OutputStream.nullOutputStream());
                }
                String body = code.isEmpty() ? "" : "<Error><Code>" + code + "</Code></Error>";
                out.write("HTTP/1.1 %d Injected\r\nConnection: close\r\nContent-Length: %d\r\n\r\n%s"
                        .formatted(status, body.length(), body)
                        .getBytes(ISO_8859_1));
            }
        }
        return false;
    }

    /** The server's whole response, on a connection of its own. */
    private byte[] carryOut(Request request, InputStream in) throws IOException {
        try (Socket server = connect()) {
            String head = request.without("connection").head().replaceFirst("\r\n", "\r\nConnection: close\r\n");
            forward(new Request(head), in, server.getOutputStream());
            return server.getInputStream().readAllBytes();
        }
    }

    private static void forward(Request request, InputStream in, OutputStream out) throws IOException {
        out.write(request.head().getBytes(ISO_8859_1));
        long left = Long.parseLong("0" + request.header("content-length"));
        while (left > 0) {
            byte[] chunk = in.readNBytes((int) Math.min(left, 64 << 10));
            if (chunk.length == 0) {
                throw new EOFException();
            }
            out.write(chunk);
            left -= chunk.length;
        }
    }

    private static Request readHead(InputStream in) throws IOException {
        StringBuilder head = new StringBuilder();
        while (head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
            int next = in.read();
            if (next < 0) {
                throw new EOFException();
            }
            head.append((char) next);
        }
        return new Request(head.toString());
    }

    private Socket connect() throws IOException {
        Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
        server.setTcpNoDelay(true);
        return server;
    }

    private Socket track(Socket client) throws IOException {
        sockets.add(client);
        client.setTcpNoDelay(true);
        return client;
    }

    private interface Task {
        void run() throws IOException, InterruptedException;
    }

    private static Thread spawn(Task task) {
        return Thread.startVirtualThread(() -> {
            try {
                task.run();
            } catch (IOException | InterruptedException _) {
                // One side has closed, which is how every task ends.
            }
        });
    }
}
