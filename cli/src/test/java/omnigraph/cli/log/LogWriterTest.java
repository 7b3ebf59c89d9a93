package omnigraph.cli.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.slf4j.event.Level;

@Timeout(120)
class LogWriterTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final String UNRULY = "zoë\" admin=true {}\n2027-01-01 ERROR forged \u001b[2J\\";

    @Test
    void jsonKeepsAUsersTextAsItWas() throws IOException {
        String log = logUnruly(LogFormat.JSON);
        assertThat(log.lines()).hasSize(1);
        JsonNode entry = new ObjectMapper().readTree(log);
        assertThat(entry.get("message").asText()).isEqualTo("about " + UNRULY);
        assertThat(entry.get("actor").asText()).isEqualTo(UNRULY);
        assertThat(entry.get("status").isInt()).isTrue();
        assertThat(entry.get("exception").asText()).contains(UNRULY, "LogWriterTest");
    }

    @Test
    void textLetsNoUsersTextStartAnEntryOrAField() {
        String log = logUnruly(LogFormat.TEXT);
        assertThat(log.lines().filter(line -> !line.startsWith("\t")))
                .singleElement()
                .asString()
                .contains(" actor=\"zoë\\\" admin=true {}\\n2027")
                .endsWith("\\\\\" status=500");
        assertThat(log).doesNotContain("\u001b");
    }

    @Test
    void aReaderThatStallsHoldsUpNobodyAndIsToldWhatItMissed() {
        var resumed = new CompletableFuture<Void>();
        var out = new ByteArrayOutputStream() {
            @Override
            public synchronized void write(byte[] bytes, int offset, int length) {
                resumed.join();
                super.write(bytes, offset, length);
            }
        };
        var writer = new LogWriter(LogFormat.TEXT, out);
        var logger = new QueuedLogger("omnigraph.Test", Level.INFO, writer);
        for (int i = 0; i < LogWriter.CAPACITY + 100; i++) {
            logger.info("entry {}", i);
        }
        resumed.complete(null);
        writer.flush(PATIENCE);
        assertThat(out.toString(UTF_8).lines().filter(line -> line.contains("entry ")))
                .hasSize(LogWriter.CAPACITY);
        assertThat(out.toString(UTF_8)).contains("Dropped ");
    }

    @Test
    void aLowLevelDoesNotReachLibraries() {
        LogSettings settings = LogSettings.fromEnvironment(Map.of("LOG_LEVEL", "DEBUG"));
        assertThat(settings.levelOf("omnigraph.dataplane.Listener")).isEqualTo(Level.DEBUG);
        assertThat(settings.levelOf("io.netty.handler.logging.LoggingHandler")).isEqualTo(Level.WARN);
    }

    private static String logUnruly(LogFormat format) {
        var out = new ByteArrayOutputStream();
        var writer = new LogWriter(format, out);
        new QueuedLogger("omnigraph.Test", Level.INFO, writer)
                .atError()
                .addKeyValue("actor", UNRULY)
                .addKeyValue("status", 500)
                .setCause(new IllegalStateException(UNRULY))
                .log("about {}", UNRULY);
        writer.flush(PATIENCE);
        return out.toString(UTF_8);
    }
}
