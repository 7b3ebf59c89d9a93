package omnigraph.dataplane;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import omnigraph.admission.Limit;
import omnigraph.admission.Limits;
import omnigraph.dataplane.Client.Reply;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BlobHeadersTest extends BlobFixture {
    private static final String IMMUTABLE = "private, max-age=31536000, immutable";

    @ParameterizedTest
    @ValueSource(strings = {"video/mp4; codecs=\"avc1.4d002a, mp4a.40.2\"", "Image/PNG", "text/plain;charset=utf-8"})
    void aPassiveTypeIsServedAsStored(String type) throws IOException {
        assertThat(served(type).headers())
                .containsEntry("Content-Type", type)
                .doesNotContainKeys("Content-Disposition", "Content-Security-Policy");
    }

    @ParameterizedTest
    @ValueSource(strings = {"text/html", "TEXT/HTML; charset=utf-8", "image/svg+XML", "text/xsl", "application/zip"})
    void anyOtherTypeIsConfined(String type) throws IOException {
        assertThat(served(type).headers())
                .containsEntry("Content-Type", type)
                .containsEntry("Content-Disposition", "attachment")
                .containsEntry("Content-Security-Policy", "sandbox; default-src 'none'");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "text/JavaScript",
                "text/css",
                "application/wasm",
                "multipart/x-mixed-replace; boundary=a",
                "image/png, text/html",
                "image/png; a=b,text/html",
                "image/png; a=\"\\\"\",text/html",
                "*/*",
                "png"
            })
    void codeAndMalformedTypesAreNotRepeated(String type) throws IOException {
        assertThat(served(type).headers()).containsEntry("Content-Type", "application/octet-stream");
    }

    @Test
    void aNewTypeForTheSameBytesIsANewEtag() throws IOException {
        String path = video(newFilm());
        String first = put(path, "abc", "Content-Type: image/png").headers().get("ETag");
        put(path, "abc", "Content-Type: image/gif").ok();

        assertThat(as("reader").get(path, "If-None-Match: " + first).ok().headers())
                .containsEntry("Content-Type", "image/gif");
    }

    @Test
    void theDigestIsOfTheWholeValueEvenInAPart() throws IOException {
        Reply part = as("reader").get(video(filmOf("abc")), "Range: bytes=1-1");

        assertThat(part.body()).isEqualTo("b");
        assertThat(part.headers())
                .containsEntry("Repr-Digest", "sha-256=:ungWv48Bz+pBQUDeXa4iI7ADYaOWF3qctBD/YfIAFa0=:");
    }

    @Test
    void onlyAReadAtACommitIsImmutableAndNoneIsShared() throws IOException {
        String path = video(filmOf("abc"));
        String pinned = path + "&snapshot=" + headCommit();
        Client client = as("reader");

        assertThat(client.get(path).ok().headers()).containsEntry("Cache-Control", "private, no-cache");
        Reply unchanged = client.sendHead("GET", pinned, "If-None-Match: *").head();
        assertThat(unchanged.status()).isEqualTo(304);
        for (Reply reply : new Reply[] {unchanged, client.get(pinned), client.get(pinned, "Range: bytes=1-")}) {
            assertThat(reply.headers()).containsEntry("Cache-Control", IMMUTABLE);
            assertThat(reply.headers().get("Vary")).containsIgnoringCase("authorization");
        }
    }

    @Test
    void aRefusalIsNotDescribedOrKeptAsTheValue() throws IOException {
        String path = video(newFilm());
        put(path, "abc", "Content-Type: text/html").ok();
        String pinned = path + "&snapshot=" + headCommit();
        Client client = as("reader", serverWith(Limits.defaults().with(Limit.DOWNLOAD_INFLIGHT_MAX, 0)));

        for (Reply reply : new Reply[] {
            client.get(pinned).refused(429, "too_many_requests", ""),
            client.get(pinned, "Range: bytes=3-").refused(416, "range_not_satisfiable", ""),
            client.get(pinned, "If-Match: \"x\"").refused(412, "precondition_failed", "")
        }) {
            assertThat(reply.headers())
                    .containsEntry("Cache-Control", "no-store")
                    .doesNotContainKeys("Repr-Digest", "Content-Disposition");
        }
    }

    private Reply served(String type) throws IOException {
        String path = video(newFilm());
        put(path, "<script>", "Content-Type: " + type).ok();
        Reply reply = as("reader").get(path).ok();
        assertThat(reply.headers()).containsEntry("X-Content-Type-Options", "nosniff");
        return reply;
    }
}
