package omnigraph.dataplane;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Map;
import omnigraph.admission.Limit;
import omnigraph.admission.Limits;
import omnigraph.dataplane.Client.Reply;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BlobReadTest extends BlobFixture {
    private static final String DIGITS = "0123456789";

    private String film;
    private String path;
    private String etag;
    private Client client;

    @BeforeEach
    void storeDigits() throws IOException {
        film = newFilm();
        path = video(film);
        etag = put(path, DIGITS).ok().headers().get("ETag");
        client = as("reader");
    }

    @Test
    void getAndHeadDescribeTheValueAlike() throws IOException {
        Reply head = client.sendHead("HEAD", path, "Range: bytes=50-", "If-Range: " + etag)
                .head();
        assertThat(graph.hosting().blobs().openIfCached(descriptor(film)))
                .as("HEAD opens nothing")
                .isNull();
        Reply get = client.get(path).ok();

        assertThat(get.body()).isEqualTo(DIGITS);
        assertThat(get.headers())
                .containsEntry("Content-Type", "application/octet-stream")
                .containsEntry("X-Content-Type-Options", "nosniff")
                .containsEntry("Content-Length", "10")
                .containsEntry("Accept-Ranges", "bytes")
                .containsEntry("ETag", etag)
                .containsEntry("Omnigraph-Snapshot-Id", headCommit())
                .isEqualTo(head.ok().headers());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Range: bytes=2-4                        | 206 | bytes 2-4/10 | 234
            Range: bytes=7-                         | 206 | bytes 7-9/10 | 789
            Range: bytes=-2                         | 206 | bytes 8-9/10 | 89
            Range: bytes=8-500                      | 206 | bytes 8-9/10 | 89
            Range: bytes=2-4; Accept-Encoding: gzip | 206 | bytes 2-4/10 | 234
            Range: bytes=2-4; If-Range: TAG         | 206 | bytes 2-4/10 | 234
            Range: bytes=2-4; If-Match: "x"; If-Match: TAG | 206 | bytes 2-4/10 | 234
            Range: bytes=2-4; If-None-Match: "x"    | 206 | bytes 2-4/10 | 234
            Range: bytes=2-4; If-Range: W/TAG       | 200 |              | 0123456789
            Range: bytes=50-; If-Range: "x"         | 200 |              | 0123456789
            Range: bytes=0-1,4-5                    | 200 |              | 0123456789
            Range: bytes=0-1; Range: bytes=4-5      | 200 |              | 0123456789
            Range: bytes=4-2                        | 200 |              | 0123456789
            Range: lines=0-1                        | 200 |              | 0123456789
            If-Match: *                             | 200 |              | 0123456789
            """)
    void rangesAndConditions(String headers, int status, String contentRange, String body) throws IOException {
        // The first answer comes from a worker, and the second from the mapping.
        for (int i = 0; i < 2; i++) {
            Reply reply = client.get(path, headers.replace("TAG", etag).split("; ", -1));
            assertThat(reply.status()).isEqualTo(status);
            assertThat(reply.headers().get("Content-Range")).isEqualTo(contentRange);
            assertThat(reply.headers()).containsEntry("ETag", etag).doesNotContainKey("Content-Encoding");
            assertThat(reply.body()).isEqualTo(body);
        }
    }

    @Test
    void aFailedIfMatchComesBeforeAllElse() throws IOException {
        Reply reply = client.get(path, "If-Match: W/" + etag, "If-None-Match: *", "Range: bytes=50-")
                .refused(412, "precondition_failed", "If-Match");
        assertThat(reply.headers()).containsEntry("ETag", etag);
        assertThat(reply.at("blob_precondition_failure", "current_etag")).isEqualTo(etag);
        assertThat(client.sendHead("HEAD", path, "If-Match: \"x\"").head().status())
                .isEqualTo(412);
        client.get(path).ok();
    }

    @Test
    void aCachedCopyIsNotSentAgain() throws IOException {
        Reply reply = client.sendHead("GET", path, "If-None-Match: \"x\", W/" + etag, "Range: bytes=50-")
                .head();
        assertThat(reply.status()).isEqualTo(304);
        assertThat(reply.headers()).containsEntry("ETag", etag).containsEntry("Omnigraph-Http-Api", "0.14");
        client.get(path).ok();
    }

    @Test
    void aRangeThatStartsAtTheSizeIsUnsatisfiable() throws IOException {
        Reply reply = client.get(path, "Range: bytes=10-19").refused(416, "range_not_satisfiable", "10 bytes");
        assertThat(reply.headers()).containsEntry("Content-Range", "bytes */10");
        assertThat(reply.at("blob_range")).isEqualTo(Map.of("start", 10, "end", 20, "length", 10));
        client.get(path).ok();
    }

    @Test
    void noBytesIsAValueWithNoRanges() throws IOException {
        String empty = video(filmOf(""));
        for (int i = 0; i < 2; i++) {
            assertThat(client.get(empty).ok().headers()).containsEntry("Content-Length", "0");
        }
        Reply reply = client.get(empty, "Range: bytes=0-0").refused(416, "range_not_satisfiable", "0 bytes");
        assertThat(reply.headers()).containsEntry("Content-Range", "bytes */0");
    }

    @Test
    void aWrongSelectorSaysWhatIsWrong() throws IOException {
        client.get(video("nobody")).refused(404, "not_found", "nobody");
        client.get(video(newFilm())).refused(404, "not_found", "is null");
        client.get(cell(film, "year")).refused(400, "bad_request", "year");
        client.get(path.replace("node", "thing")).refused(400, "bad_request", "node or edge");
        client.get(path.replace("type=Film&", "")).refused(400, "bad_request", "'type' is missing");
        client.get(path + "&snapshto=1").refused(400, "bad_request", "snapshto");
        client.get(path + "&branch=main&snapshot=" + headCommit()).refused(400, "bad_request", "not both");
        client.get(path + "&branch=draft").refused(404, "not_found", "draft");
    }

    @Test
    void onlyReadersLearnAnythingOfAValue() throws IOException {
        as(null).get(path).refused(401, "unauthorized", "");
        as("stranger").get(path).refused(404, "not_found", "graph not found");
        for (String denied : new String[] {path, video("nobody")}) {
            Reply reply = as("drafter").get(denied, "If-None-Match: *").refused(403, "forbidden", "read");
            assertThat(reply.headers()).doesNotContainKeys("ETag", "Omnigraph-Snapshot-Id");
        }
        Reply pinned = as("drafter").get(path + "&snapshot=" + headCommit()).refused(404, "not_found", "commit");
        assertThat(pinned.headers()).doesNotContainKeys("ETag", "Omnigraph-Snapshot-Id");
    }

    @Test
    void anOldCommitKeepsItsValueAndAFoldKeepsTheEtag() throws IOException {
        String before = headCommit();
        String newer = put(path, "newer").ok().headers().get("ETag");
        newFilm();
        graph.fold();

        assertThat(client.get(path, "If-Match: " + newer).ok().body()).isEqualTo("newer");
        assertThat(client.get(path + "&snapshot=" + before, "If-Match: " + etag)
                        .ok()
                        .body())
                .isEqualTo(DIGITS);
    }

    @Test
    void valuesThatShareAPackKeepToTheirOwnBytes() throws IOException {
        load("""
                {"type":"Film","data":{"name":"a & b","video":"base64:Zmlyc3Q=","poster":"base64:c2Vjb25k"}}
                {"edge":"Quotes","id":"q","from":"a & b","to":"a & b","data":{"clip":"base64:dGhpcmQ="}}
                """);
        assertThat(client.get(video("a%20%26%20b"), "Range: bytes=2-99").body()).isEqualTo("rst");
        assertThat(client.get(cell("a+%26+b", "poster"), "Range: bytes=-99").body())
                .isEqualTo("second");
        assertThat(client.get("blob?entity=edge&type=Quotes&id=q&property=clip").body())
                .isEqualTo("third");
    }

    @Test
    void aFullLaneRefusesBytesButNotDescriptions() throws IOException {
        Client refused = as("reader", serverWith(Limits.defaults().with(Limit.DOWNLOAD_INFLIGHT_MAX, 0)));
        Reply reply = refused.get(path, "Range: bytes=0-1").refused(429, "too_many_requests", "download_inflight_max");
        assertThat(reply.headers()).doesNotContainKeys("Content-Range", "ETag");
        refused.sendHead("HEAD", path).head().ok();
    }
}
