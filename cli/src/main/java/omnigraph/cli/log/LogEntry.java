package omnigraph.cli.log;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.KeyValuePair;
import org.slf4j.event.Level;

record LogEntry(
        Instant time,
        Level level,
        String logger,
        String message,
        List<KeyValuePair> fields,
        @Nullable Throwable failure) {}
