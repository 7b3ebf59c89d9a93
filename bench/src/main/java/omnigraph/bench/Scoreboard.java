package omnigraph.bench;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Measures rows, and prints them as a Markdown table of ratios. Progress goes to stderr. */
public final class Scoreboard {
    private static final int FEWEST_FLAT_MEASUREMENTS = 3;
    private static final double RISE = 1.03;

    private final Settings settings;
    private final List<String> lines = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private final List<Double> ratios = new ArrayList<>();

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
        Sample ourMedian = Sample.median(our), theirMedian = Sample.median(their);
        lines.add(line(row, ourMedian, peerName, theirMedian, target, warm));
        ratios.add(ourMedian.perSecond() / theirMedian.perSecond());
    }

    /** Runs the contenders in turn for this long, and keeps no figure. */
    public void burnIn(String label, List<Contender> contenders, Duration length)
            throws IOException, InterruptedException {
        for (int turn = 0; turn < length.dividedBy(settings.measurement()); turn++) {
            measure(label + ", burning in", contenders.get(turn % contenders.size()));
        }
    }

    /** A contender is warm once its rate has been flat for as long as it rose, so a slow riser gets more patience. */
    private boolean warm(String label, Contender contender) throws IOException, InterruptedException {
        long allowed = settings.longestWarmUp().dividedBy(settings.measurement());
        double best = 0;
        int lastRise = 0;
        for (int taken = 1; taken <= allowed; taken++) {
            double rate = measure(label + ", warming", contender).perSecond();
            if (rate > best * RISE) {
                best = rate;
                lastRise = taken;
            } else if (taken - lastRise >= Math.max(FEWEST_FLAT_MEASUREMENTS, lastRise)) {
                return true;
            }
        }
        return false;
    }

    private Sample measure(String label, Contender contender) throws IOException, InterruptedException {
        Sample sample = contender.measure(settings.measurement());
        System.err.printf(
                "%s: %,.0f/s, p99 %.3f ms, %.1f µs of CPU each%n",
                label, sample.perSecond(), sample.p99Micros() / 1e3, sample.cpuMicros());
        return sample;
    }

    private static String line(String row, Sample ours, String peerName, Sample peer, Target target, boolean warm) {
        String verdict = target.equals(Target.NONE) ? "" : target.isMet(ours, peer) ? "met" : "missed";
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
                        target.equals(Target.NONE) ? "" : target,
                        verdict + (warm ? "" : " (still warming)"));
    }

    /** Adds a paragraph below the table. */
    public void note(String paragraph) {
        notes.add(paragraph);
    }

    public boolean isEmpty() {
        return lines.isEmpty();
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
        notes.forEach(note -> System.out.printf("%n%s%n", note));
    }

    public void printGeometricMean(double target) {
        double mean = Math.exp(ratios.stream().mapToDouble(Math::log).average().orElseThrow());
        System.out.printf(
                "%nGeometric mean of %d ratios: %.2fx; target %.1fx, %s.%n",
                ratios.size(), mean, target, mean >= target ? "met" : "missed");
    }
}
