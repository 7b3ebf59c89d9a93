package omnigraph.graph.state;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A set of positions, whose size follows its runs and not its members. */
public final class Positions {
    private final Map<String, RangeSet<Long>> byLine = new TreeMap<>(
            Comparator.comparing((String line) -> !line.equals(Line.MAIN.id())).thenComparing(line -> line));

    /** The generations of a line from {@code first} to {@code last}, both included. */
    public record Run(String line, long first, long last) {
        public Position start() {
            return new Position(line, first);
        }

        public Position end() {
            return new Position(line, last);
        }
    }

    /** Those of every commit that the ledger retains. */
    public static Positions of(Ledger ledger) {
        Positions all = new Positions();
        ledger.commits().forEach(commit -> all.add(commit.position()));
        return all;
    }

    public void add(Position position) {
        add(new Run(position.line(), position.generation(), position.generation()));
    }

    public void add(Run run) {
        byLine.computeIfAbsent(run.line, _ -> TreeRangeSet.create()).add(Range.closedOpen(run.first, run.last + 1));
    }

    public void retainAll(Positions others) {
        byLine.keySet().retainAll(others.byLine.keySet());
        byLine.forEach((line, own) -> own.removeAll(others.on(line).complement()));
    }

    public boolean contains(Position position) {
        return on(position.line()).contains(position.generation());
    }

    /** Line by line, from {@code main} to the youngest, and on each the oldest first. */
    public List<Run> runs() {
        List<Run> runs = new ArrayList<>();
        byLine.forEach((line, ranges) -> ranges.asRanges()
                .forEach(range -> runs.add(new Run(line, range.lowerEndpoint(), range.upperEndpoint() - 1))));
        return runs;
    }

    public long size() {
        return runs().stream().mapToLong(run -> run.last - run.first + 1).sum();
    }

    private RangeSet<Long> on(String line) {
        RangeSet<Long> ranges = byLine.get(line);
        return ranges == null ? TreeRangeSet.create() : ranges;
    }
}
