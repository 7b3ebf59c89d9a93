package omnigraph.cli.log;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.time.Duration;
import org.slf4j.ILoggerFactory;
import org.slf4j.IMarkerFactory;
import org.slf4j.LoggerFactory;
import org.slf4j.bridge.SLF4JBridgeHandler;
import org.slf4j.helpers.BasicMarkerFactory;
import org.slf4j.helpers.NOPMDCAdapter;
import org.slf4j.spi.MDCAdapter;
import org.slf4j.spi.SLF4JServiceProvider;

/** SLF4J makes one when something first asks for a logger. */
public final class LogProvider implements SLF4JServiceProvider {
    private static final Duration FLUSH_AT_EXIT = Duration.ofSeconds(2);

    private final LogSettings settings = LogSettings.fromEnvironment(System.getenv());
    private final LogWriter writer = new LogWriter(settings.format(), new FileOutputStream(FileDescriptor.err));
    private final IMarkerFactory markers = new BasicMarkerFactory();

    /** Call it before any logger is made. It is named, not found, so that a program that embeds us keeps its own. */
    public static void choose() {
        System.setProperty("slf4j.provider", LogProvider.class.getName());
        System.setProperty("slf4j.internal.verbosity", "WARN");
    }

    /** Refuses a bad LOG_FORMAT or LOG_LEVEL, which SLF4J would only wrap in an error of its own. */
    public static void checkSettings() {
        var _ = LogSettings.fromEnvironment(System.getenv());
    }

    /** For a server, whose whole log should have one format: uncaught failures, and libraries that use the JDK's logging. */
    public static void takeOverOtherOutput() {
        SLF4JBridgeHandler.removeHandlersForRootLogger();
        SLF4JBridgeHandler.install();
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) ->
                LoggerFactory.getLogger(LogProvider.class).error("The thread {} failed", thread.getName(), failure));
    }

    @Override
    public void initialize() {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> writer.flush(FLUSH_AT_EXIT)));
    }

    @Override
    public ILoggerFactory getLoggerFactory() {
        return name -> new QueuedLogger(name, settings.levelOf(name), writer);
    }

    @Override
    public IMarkerFactory getMarkerFactory() {
        return markers;
    }

    @Override
    public MDCAdapter getMDCAdapter() {
        return new NOPMDCAdapter();
    }

    @Override
    public String getRequestedApiVersion() {
        return "2.0";
    }
}
