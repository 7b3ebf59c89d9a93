package omnigraph.dataplane;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import omnigraph.admission.Limits;
import omnigraph.dataplane.Client.Reply;
import omnigraph.graph.write.WriteOptions;
import omnigraph.policy.Policy;
import omnigraph.storage.Programs;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SignedUrlTest extends BlobFixture {
    private static final String KEY = "k".repeat(32);
    private static final String NEXT_KEY = "n".repeat(32);
    private static final String DIGITS = "0123456789";

    private volatile Instant now;
    private Server signing;
    private String film;

    @BeforeEach
    void storeDigits() throws IOException {
        now = Instant.parse("2030-01-01T00:00:00Z");
        signing = serverWith(KEY, TestServer.POLICY);
        film = newFilm();
        put(video(film), DIGITS, "Content-Type: video/mp4").ok();
    }

    @Test
    void aPlayerSeeksInOneValueOnAnyReplicaWithoutAToken() throws IOException {
        Reply signed = sign("reader", video(film)).ok();
        assertThat(signed.at("snapshot")).isEqualTo(headCommit());
        assertThat(signed.at("expires_at")).isEqualTo("2030-01-01T00:15:00Z");
        assertThat(signed.headers()).containsEntry("Cache-Control", "no-store");
        String url = (String) signed.at("url");
        put(video(film), "replaced").ok();
        now = now.plusSeconds(100);
        Client player = as(null, serverWith(KEY, TestServer.POLICY));

        assertThat(player.sendHead("HEAD", url).head().ok().headers())
                .containsEntry("Content-Type", "video/mp4")
                .containsEntry("Content-Length", "10")
                .containsEntry("Cache-Control", "max-age=800, s-maxage=0, must-revalidate");
        assertThat(player.get(url, "Range: bytes=0-").body()).isEqualTo(DIGITS);
        assertThat(player.get(url, "Range: bytes=-2").body()).isEqualTo("89");
        assertThat(player.get(url, "Range: bytes=3-4").headers()).containsEntry("Content-Range", "bytes 3-4/10");
    }

    @Test
    void ffprobeSeeksInARealVideoByRanges(@TempDir Path folder) throws Exception {
        run(folder, "ffmpeg", "-v error -f lavfi -i testsrc2=duration=60:rate=5 -c:v mpeg4 -q:v 1 -g 1 film.mp4");
        byte[] video = Files.readAllBytes(folder.resolve("film.mp4"));
        as("writer")
                .sendHead("PUT", video(film), "Content-Type: video/mp4", "Content-Length: " + video.length)
                .send(video)
                .reply()
                .ok();
        String url = "http://127.0.0.1:" + signing.port() + url("reader", video(film));

        String log = run(
                folder,
                "ffprobe",
                "-v trace -read_intervals 45%+#1 -show_entries packet=pts_time,pos -o packet " + url);

        String packet = Files.readString(folder.resolve("packet"));
        assertThat(packet).contains("pts_time=45.000000");
        long position = numbers(packet, "pos=(\\d+)").getFirst();
        assertThat(position).isGreaterThan(video.length / 2);
        assertThat(numbers(log, "header='HTTP/1.1 (\\d+)")).containsOnly(206L);
        assertThat(numbers(log, "(?i)header='Content-Range: bytes (\\d+)-")).contains(position);
        assertThat(numbers(log, "Statistics: (\\d+) bytes read").getFirst()).isLessThan(video.length / 4);
    }

    @Test
    void itEndsWhenItSaysItWill() throws IOException {
        String url = url("reader", video(film) + "&expires_in=60");
        Client player = as(null, signing);

        now = now.plusSeconds(59);
        player.get(url).ok();
        now = now.plusSeconds(1);
        player.get(url, "If-None-Match: *").refused(401, "unauthorized", "expired");
        for (String bad : List.of("0", "21601", "1h", "")) {
            sign("reader", video(film) + "&expires_in=" + bad).refused(400, "bad_request", "from 1 to 21600");
        }
    }

    @Test
    void noPartOfItCanBeChangedOrLeftOutEvenWithAToken() throws IOException {
        String url = url("reader", video(film));
        Client client = as("writer", signing);

        for (String part : url.substring(url.indexOf('?') + 1).split("&", -1)) {
            client.get(url.replace(part, part + "0")).refused(401, "unauthorized", "signature");
            client.get(url.replace(part, "")).refused(401, "unauthorized", "signature");
        }
        client.get(url.replace("/bikes/", "/twin/")).refused(401, "unauthorized", "signature");
        client.get("blob/signed").refused(401, "unauthorized", "signature");
    }

    @Test
    void itOpensNothingElse() throws IOException {
        String url = url("writer", video(film));
        Client player = as(null, signing);
        player.get(url).ok();

        player.get(video(film)).refused(401, "unauthorized", "Authorization");
        for (String route : List.of("/blob", "/blob/sign", "/schema", "/branches/blob/signed")) {
            player.get(url.replace("/blob/signed", route)).refused(401, "unauthorized", "Authorization");
        }
        player.sendHead("DELETE", url).reply().refused(405, "method_not_allowed", "GET, HEAD");
    }

    @Test
    void thePolicyIsAskedAgainAtEachUse() throws IOException {
        String url = url("writer", video(film));
        String pinned = url("writer", video(film) + "&snapshot=" + headCommit());
        as(null, signing).get(pinned).ok();
        Client player = as(null, serverWith(KEY, TestServer.POLICY.replace("[reader, writer,", "[reader,")));

        player.get(url, "If-None-Match: *").refused(403, "forbidden", "read");
        player.get(pinned).refused(404, "not_found", "");
    }

    @Test
    void itReadsWhatItsActorCouldAndNoMore() throws IOException {
        graph.branches().create(WriteOptions.DEFAULT, "draft").await();

        sign("drafter", video(film)).refused(403, "forbidden", "read");
        sign(null, video(film)).refused(401, "unauthorized", "");
        sign("reader", video(newFilm())).refused(404, "not_found", "is null");
        // The head of the draft is a commit of main, which the drafter cannot name.
        assertThat(as(null, signing)
                        .get(url("drafter", video(film) + "&branch=draft"))
                        .ok()
                        .body())
                .isEqualTo(DIGITS);
    }

    @Test
    void oneFromAnOpenServerHasNoRightsOnAGuardedOne() throws IOException {
        Server open = closing(TestServer.start(
                Credentials.NONE.with(UrlSigner.of(KEY, () -> now)),
                Limits.defaults(),
                new ServedGraph("bikes", graph, null)));
        String url =
                (String) as(null, open).post(signPath(video(film)), "").ok().at("url");

        as(null, open).get(url).ok();
        as(null, signing).get(url).refused(404, "not_found", "graph not found");
    }

    @Test
    void anyIdSurvivesTheUrl() throws IOException {
        load("{\"type\":\"Film\",\"data\":{\"name\":\"a+b &c=\\u00e9;#%\",\"poster\":\"base64:cG9zdGVy\"}}");
        String url = url("zoe", cell("a%2Bb%20%26c%3D%C3%A9%3B%23%25", "poster"));

        assertThat(as(null, signing).get(url).ok().body()).isEqualTo("poster");
    }

    @Test
    void keysRotateAndWithoutOneNothingIsSigned() throws IOException {
        String old = url("reader", video(film));
        signing = serverWith(NEXT_KEY + ", " + KEY, TestServer.POLICY);
        String fresh = url("reader", video(film));
        Client rotated = as(null, serverWith(NEXT_KEY, TestServer.POLICY));

        as(null, signing).get(old).ok();
        rotated.get(fresh).ok();
        rotated.get(old).refused(401, "unauthorized", "signature");

        as("reader").post(signPath(video(film)), "").refused(400, "bad_request", UrlSigner.KEYS);
        as(null).get(fresh).refused(401, "unauthorized", "signature");
        assertThatThrownBy(() -> Credentials.fromEnvironment(Map.of(UrlSigner.KEYS, KEY + ",hunter2"), true, null))
                .hasMessageContaining("at least 32")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aFailureIsLoggedWithoutTheSignature() throws IOException {
        String url = url("reader", video(film));
        Files.delete(objectOf(film));
        var log = new ByteArrayOutputStream();
        PrintStream usual = System.err;

        System.setErr(new PrintStream(log, true, UTF_8));
        try {
            assertThat(as(null, signing).get(url).headers()).containsEntry("Cache-Control", "no-store");
        } finally {
            System.setErr(usual);
        }

        assertThat(log.toString(UTF_8))
                .contains("/blob/signed A request failed")
                .doesNotContain(url.substring(url.lastIndexOf('=') + 1));
    }

    private Server serverWith(String keys, String rules) {
        Policy policy = Policy.parse(rules, "policy.yaml");
        return closing(TestServer.start(
                TestServer.TOKENS.with(UrlSigner.of(keys, () -> now)),
                Limits.defaults(),
                new ServedGraph("bikes", graph, policy),
                new ServedGraph("twin", graph, policy)));
    }

    private Reply sign(String actor, String cell) throws IOException {
        return as(actor, signing).post(signPath(cell), "");
    }

    private String url(String actor, String cell) throws IOException {
        return (String) sign(actor, cell).ok().at("url");
    }

    private static String signPath(String cell) {
        return cell.replace("blob?", "blob/sign?");
    }

    /** What the program printed. */
    private static String run(Path folder, String program, String arguments) throws Exception {
        var command = new ProcessBuilder(Programs.require(program).toString());
        command.command().addAll(List.of(arguments.split(" ")));
        command.environment().remove("http_proxy");
        Path log = folder.resolve(program + ".log");
        Process process = command.directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            assertThat(process.waitFor()).as(Files.readString(log, ISO_8859_1)).isZero();
        } finally {
            process.destroyForcibly();
        }
        return Files.readString(log, ISO_8859_1);
    }

    private static List<Long> numbers(String text, String pattern) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(found -> Long.valueOf(found.group(1)))
                .toList();
    }
}
