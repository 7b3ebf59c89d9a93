package omnigraph.bench;

import java.time.Duration;
import java.util.regex.Pattern;
import picocli.CommandLine.Option;

/** The options that every benchmark takes. */
public final class Settings {
    @Option(names = "--scale", description = "Multiplies the size of the data.")
    private double scale = 1;

    @Option(names = "--seconds", description = "Length of one measurement.")
    private int seconds = 5;

    @Option(names = "--rounds", description = "Measurements of each contender in each row.")
    private int rounds = 5;

    @Option(names = "--warm-up", paramLabel = "<seconds>", description = "Longest warm-up of a contender in a row.")
    private int warmUpSeconds = 300;

    @Option(names = "--only", paramLabel = "<regex>", description = "Runs only the rows whose name has a match.")
    private Pattern only = Pattern.compile("");

    @Option(names = "--jfr", description = "Records our side with Java Flight Recorder, in bench/target/work.")
    private boolean jfr;

    public double scale() {
        return scale;
    }

    public Duration measurement() {
        return Duration.ofSeconds(seconds);
    }

    public int rounds() {
        return rounds;
    }

    public Duration longestWarmUp() {
        return Duration.ofSeconds(warmUpSeconds);
    }

    public boolean selects(String row) {
        return only.matcher(row).find();
    }

    /** The JVM options that record to {@code name}.jfr in the work folder, if that was asked for. */
    public String recordingOptions(String name) {
        return jfr
                ? "-XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints -XX:StartFlightRecording=settings=profile,filename=%s.jfr"
                        .formatted(name)
                : "";
    }
}
