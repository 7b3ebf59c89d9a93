package omnigraph.graph.simulation;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.disk.Disk;
import omnigraph.graph.disk.Fault;
import omnigraph.graph.disk.Fault.Effect;
import omnigraph.graph.simulation.Workload.Kind;
import omnigraph.graph.state.Commit;
import omnigraph.graph.write.WriteMode;

/**
 * One run, in rounds. In each, one instance serves a call and may meet a fault in it. If the fault stalls the call,
 * others are made meanwhile, on any instance.
 *
 * <p>The seed fixes the calls, the faults and what a power loss spares. The engine's own threads still race, so a fault
 * may strike another operation in a second run. A failure therefore comes with the trace of its run.
 */
final class Simulation {
    private static final int INSTANCES = 3;
    private static final int ROUNDS = 60;
    private static final int MAX_RIVALS = 3;
    private static final int OPERATIONS_TO_OPEN = 60;
    private static final int OPERATIONS_TO_READ = 40;
    private static final int OPERATIONS_TO_APPEND = 3;

    /** A call that takes longer during a stall is taken to be waiting for the stalled one. */
    private static final int PATIENCE_MILLIS = 30;

    private static final int HANG_SECONDS = 120;

    private final long seed;
    private final Disk disk;
    private final Ledger ledger = new Ledger();
    private final Instance[] instances = new Instance[INSTANCES];
    private final Deque<Request> repeats = new ArrayDeque<>();
    private final List<String> trace = Collections.synchronizedList(new ArrayList<>());
    private Random random;
    private boolean created;

    /** Whether a cleanup and other calls share this round. */
    private volatile boolean swept;

    private record Call(String name, Instance instance, int operations, Supplier<Commit> body, Request request) {
        boolean is(Kind kind) {
            return request != null && request.kind == kind;
        }
    }

    Simulation(Disk disk, long seed) {
        this.disk = disk;
        this.seed = seed;
    }

    /** Returns the trace. */
    List<String> run() {
        Random seeds = new Random(seed);
        try {
            for (int round = 0; round < ROUNDS; round++) {
                // However one round turns out, the next draws the same numbers.
                random = new Random(seeds.nextLong());
                round();
            }
            finish();
            return trace;
        } catch (RuntimeException | AssertionError failure) {
            throw new AssertionError(
                    "seed %d failed after:%n%s%n%s".formatted(seed, String.join("\n", trace), failure), failure);
        } finally {
            disk.cutPower();
            stopAll();
        }
    }

    private void round() {
        startInstances();
        Call call = draw();
        Fault fault = drawFault(call);
        List<Call> rivals = Stream.generate(this::draw)
                .limit(fault.stalls() ? random.nextInt(1, MAX_RIVALS + 1) : 0)
                .toList();
        play(call, fault, rivals);
        // Not always, since an audit may settle what a crash has left in doubt.
        Instance auditor = instances[random.nextInt(INSTANCES)];
        if (auditor != null && auditor.isUp() && random.nextInt(4) == 0) {
            ledger.audit(auditor.graph());
        }
        int slot = random.nextInt(INSTANCES);
        if (instances[slot] != null && random.nextInt(instances[slot].mount.failures() > 0 ? 2 : 12) == 0) {
            trace.add("stop " + slot);
            instances[slot].close();
        }
    }

    /** Starting is a call like any other, and may meet a fault. One that meets none must succeed. */
    private void startInstances() {
        for (int slot = 0; slot < INSTANCES; slot++) {
            if (instances[slot] == null || !instances[slot].isUp()) {
                if (instances[slot] != null) {
                    instances[slot].close();
                }
                WriteMode mode = random.nextInt(8) == 0
                        ? WriteMode.SINGLE
                        : random.nextBoolean() ? WriteMode.QUEUED : WriteMode.OPTIMISTIC;
                Instance instance = new Instance(disk, mode, ledger.transcript);
                instances[slot] = instance;
                Call start = new Call("start as " + mode, instance, OPERATIONS_TO_OPEN, () -> start(instance), null);
                play(start, random.nextInt(created ? 6 : 2) == 0 ? drawFault(start) : Fault.NONE, List.of());
                slot = -1;
            }
        }
    }

    private Commit start(Instance instance) {
        var _ = created ? instance.open() : instance.create();
        created = true;
        return null;
    }

    private Call draw() {
        Instance any = instances[random.nextInt(INSTANCES)];
        Instance instance = random.nextInt(4) == 0
                ? any
                : running().filter(Simulation::isSingle).findFirst().orElse(any);
        if (random.nextInt(8) == 0) {
            return new Call("read", any, OPERATIONS_TO_READ, () -> ledger.read(any.graph(), Commit.MAIN), null);
        }
        Request request = random.nextInt(3) == 0 && !repeats.isEmpty()
                ? repeats.remove()
                : ledger.newRequest(Kind.draw(random), random, random.nextInt(3) > 0);
        return callOf(request, instance);
    }

    private static Call callOf(Request request, Instance instance) {
        return new Call(
                request.toString(), instance, request.kind.operations, () -> request.send(instance.graph()), request);
    }

    private Fault drawFault(Call call) {
        Effect effect = random.nextInt(5) < 2 ? Effect.NONE : Workload.oneOf(List.of(Effect.values()), random);
        // Most operations only read, and the few that decide a commit deserve more than their share.
        boolean atTheLog = effect != Effect.FILL && call.request != null && random.nextInt(3) == 0;
        int operations =
                atTheLog ? OPERATIONS_TO_APPEND : effect == Effect.FILL ? 1 + call.operations / 6 : call.operations;
        return new Fault(
                atTheLog ? "(write|sync) .*\\.log" : ".*",
                random.nextInt(operations),
                random.nextInt(3) == 0,
                effect,
                random.nextDouble());
    }

    private void play(Call call, Fault fault, List<Call> rivals) {
        running().forEach(Instance::nextRound);
        List<Call> calls = Stream.concat(Stream.of(call), rivals.stream()).toList();
        swept = !rivals.isEmpty() && calls.stream().anyMatch(each -> each.is(Kind.CLEANUP));
        CompletableFuture<Void> stalled = call.instance.mount.arm(fault);
        List<CompletableFuture<Boolean>> answers = new ArrayList<>(List.of(send(call)));
        CompletableFuture.anyOf(stalled, answers.getFirst())
                .orTimeout(HANG_SECONDS, SECONDS)
                .join();
        for (Call rival : rivals) {
            answers.add(send(rival));
            answers.getLast()
                    .copy()
                    .completeOnTimeout(false, PATIENCE_MILLIS, MILLISECONDS)
                    .join();
        }
        call.instance.mount.resume();
        for (int i = 0; i < calls.size(); i++) {
            boolean answered = answers.get(i).orTimeout(HANG_SECONDS, SECONDS).join();
            Request request = calls.get(i).request;
            // An answer can also be lost on its way to the caller.
            if ((random.nextInt(6) == 0 || !answered) && request != null && request.options.idempotencyKey() != null) {
                repeats.add(request);
            }
        }
        conclude(call.instance, fault);
    }

    /** A crash or a power loss that the call did not live to see comes right after it. */
    private void conclude(Instance instance, Fault fault) {
        String struck = instance.mount.disarm();
        if (fault.effect() != Effect.NONE || fault.stalls()) {
            trace.add("  " + fault + " at " + struck);
        }
        disk.setFull(false);
        if (fault.effect() == Effect.CRASH) {
            instance.mount.crash();
        } else if (fault.effect() == Effect.POWER_LOSS) {
            losePower();
        }
    }

    /** Completes with whether the call got a final answer. */
    private CompletableFuture<Boolean> send(Call call) {
        String name = "%d: %s".formatted(Arrays.asList(instances).indexOf(call.instance), call.name);
        boolean fenced = running().anyMatch(other -> other != call.instance && isSingle(other));
        return CompletableFuture.supplyAsync(
                () -> {
                    try {
                        Commit commit = call.body.get();
                        trace.add(name + (commit == null ? "" : " -> commit " + commit.generation()));
                        return true;
                    } catch (GraphException failure) {
                        trace.add(name + " -> " + failure.code() + " " + failure.getMessage());
                        if (!isExcused(failure, call, fenced)) {
                            throw failure;
                        }
                        return Request.VERDICTS.contains(failure.code());
                    }
                },
                Thread.ofPlatform().daemon()::start);
    }

    private boolean isExcused(GraphException failure, Call call, boolean fenced) {
        boolean struck = call.instance.failedLately();
        return switch (failure.code()) {
            case CORRUPT -> swept;
            case NOT_RETAINED -> swept || call.is(Kind.REVERT);
            case STORAGE_FAILED -> struck || swept || failure.getMessage().contains("until the graph is reopened");
            case STORAGE_FULL, COMMIT_UNKNOWN -> struck;
            case UNAVAILABLE -> struck || swept || failure.getMessage().contains("the schema changed");
            case WRITER_BUSY -> fenced;
            default -> call.request != null && Request.VERDICTS.contains(failure.code());
        };
    }

    private void losePower() {
        disk.cutPower();
        stopAll();
        disk.restorePower(random);
        if (created) {
            trace.add("audit after the power loss");
            try (Instance auditor = new Instance(disk, WriteMode.QUEUED, ledger.transcript).open()) {
                ledger.audit(auditor.graph());
                auditor.openTablesWithLance();
            }
        }
    }

    /** Every caller with a key gets an answer at last, and all of history is read once more. */
    private void finish() {
        swept = false;
        losePower();
        instances[0] = new Instance(disk, WriteMode.SINGLE, ledger.transcript).open();
        while (!repeats.isEmpty()) {
            send(callOf(repeats.remove(), instances[0])).join();
        }
        ledger.audit(instances[0].graph());
        ledger.auditPast(instances[0].graph());
    }

    private void stopAll() {
        Stream.of(instances).filter(Objects::nonNull).forEach(Instance::close);
    }

    private Stream<Instance> running() {
        return Stream.of(instances).filter(instance -> instance != null && instance.isUp());
    }

    private static boolean isSingle(Instance instance) {
        return instance.mode == WriteMode.SINGLE;
    }
}
