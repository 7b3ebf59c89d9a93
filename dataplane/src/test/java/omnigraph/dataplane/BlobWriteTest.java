package omnigraph.dataplane;

import static omnigraph.dataplane.TestServer.await;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import omnigraph.admission.Limit;
import omnigraph.admission.Limits;
import omnigraph.dataplane.Client.Reply;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BlobWriteTest extends BlobFixture {
    private static final String CHUNKED = "Transfer-Encoding: chunked";
    private static final String EXPECT = "Expect: 100-continue";

    private String film;
    private String path;
    private String commitBefore;
    private List<Path> objectsBefore;

    @BeforeEach
    void startWithAVideo() throws IOException {
        film = filmOf("first");
        path = video(film);
        remember();
    }

    @Test
    void aPutIsOneCommitWithAReceipt() throws IOException {
        Reply reply = put(path, "second", "Content-Type: video/mp4").ok();

        assertThat(reply.at("selector"))
                .isEqualTo(Map.of("entity", "node", "type", "Film", "id", film, "property", "video"));
        assertThat(List.of(reply.at("branch"), reply.at("kind"), reply.at("size"), reply.at("actor_id")))
                .containsExactly("main", "managed", 6, "writer");
        assertThat(reply.at("commit", "graph_commit_id")).isEqualTo(headCommit());
        assertThat(reply.at("commit", "parent_commit_id")).isEqualTo(commitBefore);
        assertThat(reply.at("etag")).isEqualTo(reply.headers().get("ETag")).isEqualTo(etag());
        assertThat(descriptor(film).mediaType()).isEqualTo("video/mp4");
        assertThat(as("reader").get(cell(film, "poster")).body()).isEqualTo("poster");
    }

    @Test
    void aPutWithAKeyHappensOnceAndItsRepeatsLeaveNoObject() throws Exception {
        String body = noise(2 << 20);
        String[] headers = {"Idempotency-Key: " + film, "If-Match: " + etag()};
        Reply first = put(path, body, headers).ok();
        put(path, "later").ok();
        remember();

        Reply repeat = put(path, body, headers).ok();
        assertThat(repeat.body()).isEqualTo(first.body());
        assertThat(repeat.headers()).containsEntry("ETag", first.headers().get("ETag"));
        put(path, noise(body.length()), headers).refused(409, "idempotency_conflict", "different write");
        put(path, body, with(headers, "Content-Type: video/mp4")).refused(409, "idempotency_conflict", "");
        delete(path, headers).refused(409, "idempotency_conflict", "");

        assertThat(as("reader").get(path).body()).isEqualTo("later");
        assertNothingChanged(server);
    }

    @Test
    void aChunkedBodyIsInvitedAndStored() throws IOException {
        String body = noise(3 << 20);
        Client client = invited(server, CHUNKED);
        client.sendChunk(body.substring(0, 1)).sendChunk(body.substring(1)).sendChunk("");

        assertThat(client.reply().ok().at("size")).isEqualTo(body.length());
        assertThat(client.get(path).body().equals(body)).isTrue();
    }

    @Test
    void whatCanBeRefusedIsRefusedBeforeTheBodyIsInvited() throws Exception {
        ask(null, path).refused(401, "unauthorized", "");
        ask("reader", path).refused(403, "forbidden", "change");
        ask("writer", video("nobody")).refused(404, "not_found", "nobody");
        ask("writer", path + "&branch=draft").refused(404, "not_found", "draft");
        ask("writer", cell(film, "year")).refused(400, "bad_request", "year");
        ask("writer", path + "&snapshot=" + commitBefore).refused(400, "bad_request", "snapshot");
        ask("writer", path, "If-Match: unquoted").refused(400, "bad_request", "If-Match");
        ask("writer", path, "Content-Range: bytes 5-9/10").refused(400, "bad_request", "resumed");
        ask("writer", path, "Content-Type: a/" + "b".repeat(300)).refused(400, "bad_request", "media type");
        Reply stale = ask("writer", path, "If-Match: W/" + etag()).refused(412, "precondition_failed", "If-Match");
        assertThat(stale.headers()).containsEntry("ETag", etag());
        assertNothingChanged(server);
    }

    @Test
    void anOversizeLengthIsRefusedUnread() throws Exception {
        Reply reply = as("writer")
                .sendHead("PUT", path, "Content-Length: " + ((64L << 30) + 1))
                .reply()
                .refused(413, "payload_too_large", "blob_max_bytes");
        assertThat(reply.at("resource_limit", "limit")).isEqualTo(64L << 30);
        assertNothingChanged(server);
    }

    @Test
    void aChunkedBodyMayReachTheLimitButNotPassIt() throws Exception {
        Server small = serverWith(Limits.defaults().with(Limit.BLOB_MAX_BYTES, 100_000));
        String most = noise(100_000);
        invited(small, CHUNKED).sendChunk(most).sendChunk("x").reply().refused(413, "payload_too_large", "100000");
        assertNothingChanged(small);
        invited(small, CHUNKED).sendChunk(most).sendChunk("").reply().ok();
    }

    @Test
    void ifMatchIsCheckedAgainAtTheCommit() throws Exception {
        Client slow = invited(server, "Content-Length: 4", "If-Match: " + etag());
        put(path, "rival", "If-Match: \"x\", " + etag()).ok();
        remember();

        Reply reply = slow.send("late").reply().refused(412, "precondition_failed", "If-Match");
        assertThat(reply.headers()).containsEntry("ETag", etag());
        assertNothingChanged(server);
    }

    @Test
    void ifNoneMatchWritesOnlyToANullCell() throws IOException {
        String empty = video(newFilm());
        Client late =
                as("other").sendHead("PUT", empty, "If-None-Match: *", "Content-Length: 4", "Expect: 100-continue");
        assertThat(late.head().status()).isEqualTo(100);

        put(empty, "first", "If-None-Match: *").ok();

        late.send("late").reply().refused(412, "precondition_failed", "has a value already");
        put(empty, "x", "If-None-Match: \"x\"").refused(400, "bad_request", "must be *");
        put(empty, "x", "If-None-Match: *", "If-Match: *").refused(400, "bad_request", "cannot go with");
        assertThat(as("reader").get(empty).ok().body()).isEqualTo("first");
    }

    @Test
    void anUnrelatedCommitDoesNotFailIfMatch() throws IOException {
        Client slow = invited(server, "Content-Length: 4", "If-Match: " + etag());
        put(cell(film, "poster"), "reissue").ok();

        slow.send("late").reply().ok();
        assertThat(slow.get(cell(film, "poster")).body()).isEqualTo("reissue");
    }

    @Test
    void anUploadThatIsCutOffLeavesNoFile() throws Exception {
        Client client = invited(server, "Content-Length: 1000000").send(noise(300_000));
        await(() -> objects().size() > objectsBefore.size());
        client.close();
        assertNothingChanged(server);
    }

    @Test
    void anUploadThatStallsIsRefusedAndLeavesNoFile() throws Exception {
        Server strict = serverWith(Limits.defaults().with(Limit.STREAM_IDLE_SECONDS, 1));
        invited(strict, CHUNKED).sendChunk("some").reply().refused(408, "request_timeout", "stream_idle_seconds");
        assertNothingChanged(strict);
    }

    @Test
    void aBadlyFramedBodyIsNotStored() throws Exception {
        invited(server, CHUNKED).sendChunk("some").send("not a size\r\n");
        assertNothingChanged(server);
    }

    @Test
    void deleteSetsNullOnce() throws IOException {
        Reply cleared = delete(path, "If-Match: *").ok();
        assertThat(cleared.at("kind")).isEqualTo("null");
        assertThat(cleared.body()).doesNotContain("size", "etag");
        assertThat(cleared.at("commit", "graph_commit_id")).isEqualTo(headCommit());
        as("reader").get(path).refused(404, "not_found", "is null");

        assertThat(delete(path).ok().at("commit")).isNull();
        Reply starred = put(path, "x", "If-Match: *").refused(412, "precondition_failed", "If-Match");
        assertThat(starred.headers()).doesNotContainKey("ETag");
    }

    @Test
    void aRefusedDeleteChangesNothing() throws Exception {
        delete(cell(film, "poster")).refused(400, "bad_request", "required");
        delete(video("nobody")).refused(404, "not_found", "nobody");
        delete(path, "If-Match: \"x\"").refused(412, "precondition_failed", "If-Match");
        as("reader").sendHead("DELETE", path).reply().refused(403, "forbidden", "change");
        assertNothingChanged(server);
    }

    private Reply ask(String actor, String target, String... headers) throws IOException {
        return as(actor)
                .sendHead("PUT", target, with(headers, EXPECT, "Content-Length: 5"))
                .reply();
    }

    private Client invited(Server at, String... headers) throws IOException {
        Client client = as("writer", at).sendHead("PUT", path, with(headers, EXPECT));
        assertThat(client.head().status()).isEqualTo(100);
        return client;
    }

    private Reply delete(String target, String... headers) throws IOException {
        return as("writer").sendHead("DELETE", target, headers).reply();
    }

    private String etag() throws IOException {
        return as("reader").sendHead("HEAD", path).head().ok().headers().get("ETag");
    }

    private void remember() {
        commitBefore = headCommit();
        objectsBefore = objects();
    }

    private void assertNothingChanged(Server at) throws InterruptedException {
        awaitRelease(at);
        assertThat(headCommit()).isEqualTo(commitBefore);
        assertThat(objects()).isEqualTo(objectsBefore);
    }
}
