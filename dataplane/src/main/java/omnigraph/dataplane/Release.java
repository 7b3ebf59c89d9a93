package omnigraph.dataplane;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import omnigraph.async.wire.Wire;
import omnigraph.storage.store.Format;

/** What this build is, and what it speaks. */
public final class Release {
    public static final String HTTP_CONTRACT = "0.14";
    public static final int STORAGE_FORMAT = Format.VERSION;

    private Release() {}

    public static String version() {
        try (InputStream text = Release.class.getResourceAsStream("version.txt")) {
            return new String(text.readAllBytes(), UTF_8).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** What a live process says of itself. */
    public static Wire health() {
        String version = version();
        return json -> {
            json.writeStringField("status", "ok");
            json.writeStringField("version", version);
            json.writeNumberField("internal_schema_version", STORAGE_FORMAT);
        };
    }
}
