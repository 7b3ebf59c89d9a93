package omnigraph.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import javax.sound.sampled.AudioSystem;
import omnigraph.cli.Omnigraph.Server;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoTest {
    @TempDir
    Path folder;

    @Test
    void theTourWorksWhenPastedAndItsChangeIsKept() throws Exception {
        var omnigraph = new Omnigraph(folder);
        try (Server demo = Omnigraph.listening(omnigraph.start("demo", "--port", 0))) {
            assertThat(demo.address()).startsWith("127.0.0.1:");
            assertThat(paste(omnigraph, demo))
                    .contains("{\"p.second\":24,\"m.title\":\"Lydian\"}")
                    .contains("\"d.title\":\"Mixolydian\"")
                    .contains("\"affected_nodes\":1")
                    .contains("206 Partial Content")
                    .doesNotContain("\"error\"");
            assertThat(demo.send("/graphs/modes/query", "application/json", "{}")
                            .statusCode())
                    .isEqualTo(401);
            demo.stop().ok();
        }
        try (var audio =
                AudioSystem.getAudioInputStream(folder.resolve("modes.wav").toFile())) {
            int bytesPerSecond = Math.round(audio.getFormat().getFrameRate())
                    * audio.getFormat().getFrameSize();
            byte[] samples = audio.readAllBytes();
            assertThat(samples.length).isEqualTo(56 * bytesPerSecond);
            assertThat(folder.resolve("lydian.pcm"))
                    .hasBinaryContent(Arrays.copyOfRange(samples, 24 * bytesPerSecond, 32 * bytesPerSecond));
        }

        try (Server again = Omnigraph.listening(omnigraph.start("demo", "--port", 0))) {
            String query = "query added() { match { $n: Note { name: \"A3\" } } return { $n.hertz } }";
            assertThat(omnigraph
                            .run("query", "--target", "home/demo/modes.omni", "-e", query, "--format", "kv")
                            .ok())
                    .isEqualTo("n.hertz: 220.0\n");
            again.stop().ok();
        }
    }

    @Test
    void recoversFromAKillWhileCreatingAndFromATakenPort() throws Exception {
        var omnigraph = new Omnigraph(folder);
        Path home = folder.resolve("home/demo");
        try (var killed = omnigraph.start("demo", "--port", 0)) {
            while (!Files.exists(home.resolve("unfinished"))
                    && !Files.exists(home.resolve("modes.omni"))
                    && killed.process().isAlive()) {
                Thread.sleep(5);
            }
        }
        try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Server demo = Omnigraph.listening(omnigraph.start("demo", "--port", taken.getLocalPort()))) {
            assertThat(paste(omnigraph, demo)).contains("Locrian", "206 Partial Content");
            assertThat(demo.stop().err()).contains("port " + taken.getLocalPort() + " is not available");
        }
        assertThat(home.resolve("unfinished")).doesNotExist();
    }

    private static String paste(Omnigraph omnigraph, Server demo) throws IOException, InterruptedException {
        String tour = demo.running().linesThrough("# Paste").stream().collect(joining("\n"));
        return omnigraph.exec(List.of("sh", "-ec", tour)).finish().ok();
    }
}
