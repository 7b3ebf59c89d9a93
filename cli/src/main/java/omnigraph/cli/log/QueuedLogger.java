package omnigraph.cli.log;

import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Marker;
import org.slf4j.event.KeyValuePair;
import org.slf4j.event.Level;
import org.slf4j.event.LoggingEvent;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.spi.LoggingEventAware;

/** Fills in a message on the caller's thread, where its arguments are safe to read, and leaves the rest to the writer. */
@SuppressWarnings("serial") // SLF4J serializes only a logger's name.
final class QueuedLogger extends LegacyAbstractLogger implements LoggingEventAware {
    private final Level least;
    private final LogWriter writer;

    QueuedLogger(String name, Level least, LogWriter writer) {
        this.name = name;
        this.least = least;
        this.writer = writer;
    }

    @Override
    public void log(LoggingEvent event) {
        if (takes(event.getLevel())) {
            List<KeyValuePair> fields = Objects.requireNonNullElse(event.getKeyValuePairs(), List.of());
            add(event.getLevel(), event.getMessage(), event.getArgumentArray(), fields, event.getThrowable());
        }
    }

    @Override
    protected void handleNormalizedLoggingCall(
            Level level, @Nullable Marker marker, String pattern, Object[] arguments, @Nullable Throwable failure) {
        add(level, pattern, arguments, List.of(), failure);
    }

    @Override
    protected @Nullable String getFullyQualifiedCallerName() {
        return null;
    }

    @Override
    public boolean isTraceEnabled() {
        return takes(Level.TRACE);
    }

    @Override
    public boolean isDebugEnabled() {
        return takes(Level.DEBUG);
    }

    @Override
    public boolean isInfoEnabled() {
        return takes(Level.INFO);
    }

    @Override
    public boolean isWarnEnabled() {
        return takes(Level.WARN);
    }

    @Override
    public boolean isErrorEnabled() {
        return takes(Level.ERROR);
    }

    private boolean takes(Level level) {
        return level.toInt() >= least.toInt();
    }

    private void add(
            Level level, String pattern, Object[] arguments, List<KeyValuePair> fields, @Nullable Throwable failure) {
        String message = String.valueOf(MessageFormatter.basicArrayFormat(pattern, arguments));
        writer.add(new LogEntry(Instant.now(), level, name, message, fields, failure));
    }
}
