package omnigraph.bench;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Measures rows, and prints them as a Markdown table of ratios. Progress goes to stderr. */
public final class Scoreboard {
    /** A contender is warm once this many measurements in a row have not raised its best rate by {@link #RISE}. */
    private static final int FLAT_MEASUREMENTS = 3;

    private static final double RISE = 1.03;

    private final Settings settings;
    private final List<String> lines = new ArrayList<>();

    public Scoreboard(Settings settings) {
        this.settings = settings;
    }

    /** Warms both contenders, then measures them in turn. Does nothing if the settings leave the row out. */
    public void compare(String row, Contender ours, String peerName, Contender peer, Target target)
            throws IOException, InterruptedException {
        if (!settings.selects(row)) {
            return;
        }
        boolean warm = warm(row + ": ours", ours);
        warm &= warm(row + ": " + peerName, peer);
        List<Sample> our = new ArrayList<>(), their = new ArrayList<>();
        for (int round = 1; round <= settings.rounds(); round++) {
            our.add(measure(row + ": ours, round " + round, ours));
            their.add(measure(row + ": " + peerName + ", round " + round, peer));
        }
        lines.add(line(row, Sample.median(our), peerName, Sample.median(their), target, warm));
    }

    private boolean warm(String label, Contender contender) throws IOException, InterruptedException {
        double best = 0;
        int flat = 0;
        for (Duration left = settings.longestWarmUp();
                flat < FLAT_MEASUREMENTS && left.isPositive();
                left = left.minus(settings.measurement())) {
            double rate = measure(label + ", warming", contender).perSecond();
            if (rate > best * RISE) {
                best = rate;
                flat = 0;
            } else {
                flat++;
            }
        }
        return flat == FLAT_MEASUREMENTS;
    }

    private Sample measure(String label, Contender contender) throws IOException, InterruptedException {
        Sample sample = contender.measure(settings.measurement());
        System.err.printf(
                "%s: %,.0f/s, p99 %.3f ms, %.1f µs of CPU each%n",
                label, sample.perSecond(), sample.p99Micros() / 1e3, sample.cpuMicros());
        return sample;
    }

    private static String line(String row, Sample ours, String peerName, Sample peer, Target target, boolean warm) {
        return "| %s | %s | %,.0f / %,.0f | %,.0f / %,.0f | %.3f / %.3f | %.1f / %.1f | %.2fx | %.2fx | %s | %s |"
                .formatted(
                        row,
                        peerName,
                        ours.perSecond(),
                        peer.perSecond(),
                        ours.bytesPerSecond() / 1e6,
                        peer.bytesPerSecond() / 1e6,
                        ours.p99Micros() / 1e3,
                        peer.p99Micros() / 1e3,
                        ours.cpuMicros(),
                        peer.cpuMicros(),
                        ours.perSecond() / peer.perSecond(),
                        peer.cpuMicros() / ours.cpuMicros(),
                        target,
                        (target.isMet(ours, peer) ? "met" : "missed") + (warm ? "" : " (still warming)"));
    }

    public void print() {
        System.out.printf(
                "%nOurs / the peer's. Scale %s; medians of %d rounds of %d s; %d cores; Java %s.%n%n",
                settings.scale(),
                settings.rounds(),
                settings.measurement().toSeconds(),
                Runtime.getRuntime().availableProcessors(),
                Runtime.version());
        System.out.println("| Work | Peer | Per second | MB/s | p99 ms | CPU µs each | Ratio | By CPU | Target | |");
        System.out.println("|---|---|--:|--:|--:|--:|--:|--:|---|---|");
        lines.forEach(System.out::println);
    }
}
