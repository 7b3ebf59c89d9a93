package omnigraph.cli.http;

import java.io.IOException;
import java.io.InputStream;
import java.util.function.Function;
import omnigraph.compiler.error.GraphException;
import org.apache.hc.core5.concurrent.Cancellable;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.jspecify.annotations.Nullable;

/** An answer, whose body is read from it. A body that is cut short throws, and closing it early drops the connection. */
public final class Response extends InputStream {
    private final ClassicHttpResponse head;
    private final InputStream body;
    private final Cancellable exchange;
    private final Function<IOException, GraphException> whenCut;

    Response(ClassicHttpResponse head, Cancellable exchange, Function<IOException, GraphException> whenCut)
            throws IOException {
        this.head = head;
        this.body =
                head.getEntity() == null ? nullInputStream() : head.getEntity().getContent();
        this.exchange = exchange;
        this.whenCut = whenCut;
    }

    /** A body that ends only with its connection would look whole if it were cut. */
    boolean showsItsEnd() {
        HttpEntity entity = head.getEntity();
        return entity == null || entity.isChunked() || entity.getContentLength() >= 0;
    }

    public int status() {
        return head.getCode();
    }

    public @Nullable String header(String name) {
        Header header = head.getFirstHeader(name);
        return header == null ? null : header.getValue();
    }

    @Override
    public int read() {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) {
        try {
            return body.read(bytes, offset, length);
        } catch (IOException e) {
            throw whenCut.apply(e);
        }
    }

    /** The end of the body has already given the connection back. Before that, closing the body would read all of it. */
    @Override
    public void close() {
        exchange.cancel();
    }
}
