package omnigraph.bench.history;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import omnigraph.bench.Contender;
import omnigraph.bench.Scoreboard;
import omnigraph.bench.Settings;
import omnigraph.bench.Target;
import omnigraph.bench.Target.Also;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "history",
        description = {
            "Embedded branch operations on 100,000 rows, 10,000 commits and 1,000 written branches, beside ten times each.",
            "Rows are named like 'rows merge', 'commits open', 'branches point read'."
        })
public final class History implements Callable<Integer> {
    private static final Target AT_MOST_HALF_SLOWER = new Target(1 / 1.5, Also.NOTHING);
    private static final int WRITING_STEPS = 40, READING_STEPS = 500_000, JIT_STEPS = 1_500;

    /** Those that write come last, so that the others find each graph as it was built. */
    private static final List<Operation> OPERATIONS = List.of(
            new Operation("open", Subject::open, READING_STEPS, AT_MOST_HALF_SLOWER),
            new Operation("open and read", Subject::openAndRead, READING_STEPS, Target.NONE),
            new Operation("point read", Subject::pointRead, READING_STEPS, AT_MOST_HALF_SLOWER),
            new Operation("read on any branch", Subject::readOnAnyBranch, READING_STEPS, Target.NONE),
            new Operation("read at any commit", Subject::readAtAnyCommit, READING_STEPS, Target.NONE),
            new Operation("create", Subject::create, WRITING_STEPS, AT_MOST_HALF_SLOWER),
            new Operation("diff", Subject::diff, WRITING_STEPS, AT_MOST_HALF_SLOWER),
            new Operation("merge", Subject::merge, WRITING_STEPS, AT_MOST_HALF_SLOWER));

    @Mixin
    private final Settings settings = new Settings();

    private final Scoreboard scoreboard = new Scoreboard(settings);

    private record Operation(String name, BiConsumer<Subject, Stopwatch> step, int mostSteps, Target target) {
        Contender on(Subject subject, int steps) {
            return Stopwatch.repeating(watch -> step.accept(subject, watch), steps);
        }
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        var usual = new Shape(scaled(100_000), scaled(10_000), scaled(1_000));
        scoreboard.note(Footprint.of(usual));
        warmJit(usual);
        compare("rows", usual, new Shape(10 * usual.rows(), usual.commits(), usual.branches()));
        compare("commits", usual, new Shape(usual.rows(), 10 * usual.commits(), usual.branches()));
        compare("branches", usual, new Shape(usual.rows(), usual.commits(), 10 * usual.branches()));
        scoreboard.print();
        return 0;
    }

    private void warmJit(Shape shape) throws IOException, InterruptedException {
        try (var scratch = new Subject(shape, "history-usual")) {
            for (Operation operation : OPERATIONS) {
                operation.on(scratch, JIT_STEPS).measure(settings.measurement());
            }
        }
    }

    private void compare(String dimension, Shape usual, Shape tenfold) throws IOException, InterruptedException {
        if (OPERATIONS.stream().noneMatch(operation -> settings.selects(dimension + " " + operation.name))) {
            return;
        }
        try (var small = new Subject(usual, "history-usual");
                var large = new Subject(tenfold, "history-tenfold")) {
            for (Operation operation : OPERATIONS) {
                scoreboard.compare(
                        dimension + " " + operation.name,
                        operation.on(large, operation.mostSteps),
                        "a tenth",
                        operation.on(small, operation.mostSteps),
                        operation.target);
            }
        }
        scoreboard.note(Footprint.of(tenfold));
    }

    private int scaled(int usual) {
        return Math.max(100, (int) (usual * settings.scale()));
    }
}
