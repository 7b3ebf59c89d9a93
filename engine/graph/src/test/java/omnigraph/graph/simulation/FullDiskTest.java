package omnigraph.graph.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.nio.file.Path;
import java.util.Random;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.disk.Disk;
import omnigraph.graph.disk.Fault;
import omnigraph.graph.disk.Fault.Effect;
import omnigraph.graph.simulation.Workload.Kind;
import omnigraph.graph.write.WriteMode;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FullDiskTest {
    /** A small write needs space only when the log begins a segment. */
    private static final int MAX_WRITES_PER_SEGMENT = 200;

    private final Ledger ledger = new Ledger();
    private final Random random = new Random(1);
    private Disk disk;

    @BeforeEach
    void makeDisk(@TempDir Path folder) {
        disk = new Disk(folder);
    }

    /** The disk fills at the first step that takes space, and in each repeat one step later, until none is left. */
    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = {"MERGE", "REVERT", "DELETE_BRANCH"})
    void aWriteIsRefusedWithoutEffectAndSucceedsOnceThereIsSpace(Kind kind) {
        try (Instance instance = new Instance(disk, WriteMode.QUEUED, ledger.transcript).create()) {
            ledger.newRequest(Kind.LARGE_LOAD, random, false).send(instance.graph());
            ledger.newRequest(Kind.REFILL, random, false).send(instance.graph());
            instance.graph().fold();
            ledger.newRequest(Kind.UPDATE, random, false).send(instance.graph());
            int refusals = 0;
            for (int writes = 0; refusals == 0 && writes < MAX_WRITES_PER_SEGMENT; writes++) {
                Request request = ledger.newRequest(kind, random, true);
                while (isRefusedAt(refusals, instance, request)) {
                    refusals++;
                }
            }
            assertThat(refusals).isPositive();
            ledger.audit(instance.graph());
        }
        disk.cutPower();
        disk.restorePower(random);
        disk.setFull(true);
        try (Instance reopened = new Instance(disk, WriteMode.SINGLE, ledger.transcript).open()) {
            ledger.audit(reopened.graph());
        }
    }

    @Test
    void soIsTheCreationOfAGraph(@TempDir Path folder) {
        int step = 0;
        while (isCreationRefusedAt(step, new Disk(folder.resolve("step" + step)))) {
            step++;
        }
        assertThat(step).isGreaterThan(5);
    }

    private static boolean isCreationRefusedAt(int step, Disk empty) {
        Ledger ledger = new Ledger();
        try (Instance instance = new Instance(empty, WriteMode.QUEUED, ledger.transcript)) {
            var _ = instance.mount.arm(Fault.of(Effect.FILL, step));
            GraphException failure = catchThrowableOfType(GraphException.class, instance::create);
            if (failure != null) {
                assertIsClear(failure);
                empty.setFull(false);
                ledger.audit(instance.create().graph());
            }
            return failure != null;
        }
    }

    private static void assertIsClear(GraphException failure) {
        assertThat(failure).hasMessageEndingWith("the disk is full");
        assertThat(failure.code()).isEqualTo(ErrorCode.STORAGE_FULL);
    }

    private boolean isRefusedAt(int step, Instance instance, Request request) {
        var _ = instance.mount.arm(Fault.of(Effect.FILL, step));
        GraphException failure = catchThrowableOfType(GraphException.class, () -> request.send(instance.graph()));
        var _ = instance.mount.disarm();
        if (failure != null) {
            assertIsClear(failure);
            ledger.audit(instance.graph());
        }
        disk.setFull(false);
        return failure != null;
    }
}
