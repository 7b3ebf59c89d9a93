package omnigraph.storage.log;

import static omnigraph.storage.Faults.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.storage.Root;
import omnigraph.storage.cloud.FaultProxy;
import omnigraph.storage.cloud.FaultProxy.Fault;
import omnigraph.storage.cloud.TestStore;
import omnigraph.storage.log.CommitLog.Outcome;
import omnigraph.storage.store.ObjectStore;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class ObjectCommitLogTest {
    @Nested
    class OnS3 extends Contract {
        OnS3() {
            super(TestStore.S3);
        }
    }

    @Nested
    class OnAzure extends Contract {
        OnAzure() {
            super(TestStore.AZURE);
        }
    }

    abstract static class Contract extends CommitLogContract {
        private static final Duration OFTEN = Duration.ofMillis(100);

        private final TestStore store;
        private final Root.Cloud root;
        private final ObjectStore objects;

        Contract(TestStore store) {
            this.store = store;
            root = store.freshRoot();
            objects = root.objects();
        }

        @Override
        CommitLog open() {
            return CommitLog.on(objects);
        }

        @Override
        int entries() {
            return 8;
        }

        @Test
        void nothingIsStoredBeforeTheFirstEntry() {
            try (CommitLog log = open()) {
                assertThat(read(log, 1)).isEmpty();
                assertThat(objects.list("")).isEmpty();
                assertThat(CommitLog.exists(objects)).isFalse();

                publish(log, 1, "a");

                assertThat(CommitLog.exists(objects)).isTrue();
            }
        }

        @Test
        void aMissingEntryIsNotTakenForTheEnd() {
            try (CommitLog writer = open()) {
                compete(writer, "w", 5, (_, _) -> {});
            }
            objects.delete(keyOf(3));

            try (CommitLog log = open()) {
                assertFails(ErrorCode.CORRUPT, () -> read(log, 1)).withMessageContaining("entry 3");
            }
        }

        @Test
        void aDamagedOrMisplacedEntryIsAnError() {
            try (CommitLog log = open()) {
                compete(log, "w", 4, (_, _) -> {});
                byte[] first = objects.get(keyOf(1));
                objects.replace(keyOf(2), first);
                first[first.length / 2] ^= 1;
                objects.replace(keyOf(3), first);

                assertFails(ErrorCode.CORRUPT, () -> read(log, 2)).withMessageContaining("another entry");
                assertFails(ErrorCode.CORRUPT, () -> read(log, 3)).withMessageContaining("checksum");
            }
        }

        @Test
        void freeingGivesBackTheBytes() {
            try (CommitLog log = open()) {
                publish(log, 1, "x".repeat(50_000));
                publish(log, 2, "kept");
                assertThat(log.freeableBytes()).isGreaterThan(50_000);

                log.truncate(2);

                assertThat(log.freeableBytes()).isLessThan(100);
            }
        }

        @Test
        void aHandleOnADeletedGraphNeverTouchesItsSuccessor() {
            try (CommitLog old = open();
                    CommitLog successor = open()) {
                publish(old, 1, "old");
                objects.sweep(objects.inventory(""));
                publish(successor, 1, "new");

                publish(old, 2, "astray");

                assertThat(read(successor, 1).values()).containsExactly("new");
                assertFails(ErrorCode.NOT_FOUND, old::requireWritable);
                assertFails(ErrorCode.NOT_FOUND, () -> publish(old, 3, "later"));
                assertFails(ErrorCode.NOT_FOUND, () -> read(old, 3));
            }
        }

        @Test
        void anEntryWhoseAnswerWasLostIsReadBack() {
            try (FaultProxy proxy = store.proxy();
                    CommitLog log = through(proxy)) {
                publish(log, 1, "a");
                proxy.inject(1, request -> request.method().equals("PUT"), new Fault.Cut(0));

                assertThat(publish(log, 2, "b")).isEqualTo(Outcome.WON);
                assertThat(read(log, 1).values()).containsExactly("a", "b");
            }
        }

        @Test
        void anEntryThatAProxySentTwiceIsNotTakenForARivals() {
            try (FaultProxy proxy = store.proxy();
                    CommitLog log = through(proxy)) {
                publish(log, 1, "a");
                proxy.inject(
                        1, request -> request.method().equals("PUT"), new Fault.Reply(412, "PreconditionFailed", true));

                assertThat(publish(log, 2, "b")).isEqualTo(Outcome.WON);
            }
        }

        @Test
        void anEntryThatWasFreedBeforeItCouldBeReadBackIsUnknown() {
            try (FaultProxy proxy = store.proxy();
                    CommitLog log = through(proxy)) {
                publish(log, 1, "a");
                proxy.inject(1, request -> request.method().equals("PUT"), new Fault.Cut(0));
                proxy.inject(
                        1,
                        request -> request.target().contains("entries"),
                        new Fault.After(() -> objects.replace(keyOf(2), new byte[0])));

                assertThat(publish(log, 2, "b")).isEqualTo(Outcome.UNKNOWN);
            }
        }

        @Test
        void settlingShutsOutAnEntryThatIsStillOnItsWay() throws Exception {
            try (FaultProxy proxy = store.proxy();
                    CommitLog slow = through(proxy);
                    CommitLog other = open()) {
                publish(slow, 1, "a");
                var sent = new CountDownLatch(1);
                var settled = new CompletableFuture<Boolean>();
                proxy.inject(1, request -> request.method().equals("PUT"), new Fault.After(() -> {
                    sent.countDown();
                    settled.join();
                }));
                var late = CompletableFuture.supplyAsync(() -> publish(slow, 2, "late"), Thread::startVirtualThread);
                sent.await();

                other.settleDoubts();
                settled.complete(true);

                assertThat(late.get()).isEqualTo(Outcome.LOST);
            }
        }

        @Test
        void aFenceStopsEvenARivalThatWasOpenBefore() {
            try (CommitLog rival = open()) {
                publish(rival, 1, "a");
                try (CommitLog single = open()) {
                    assertThat(single.fence()).isTrue();

                    assertThat(publish(rival, 2, "b")).isEqualTo(Outcome.LOST);
                    long next = read(rival, 2).lastKey() + 1;
                    assertFails(ErrorCode.WRITER_BUSY, () -> publish(rival, next, "b"));
                    assertThat(rival.fence()).isFalse();
                    assertThat(publish(single, next, "c")).isEqualTo(Outcome.WON);
                }
                assertThat(publish(rival, read(rival, 1).lastKey() + 1, "d")).isEqualTo(Outcome.WON);
            }
        }

        @Test
        void aFenceWhoseHolderIsCutOffEndsByItself() throws Exception {
            try (FaultProxy proxy = store.proxy();
                    CommitLog cutOff =
                            new ObjectCommitLog(store.through(proxy, root).objects(), OFTEN);
                    CommitLog heir = open()) {
                assertThat(cutOff.fence()).isTrue();
                publish(cutOff, 1, "a");
                proxy.cut();

                while (!heir.fence()) {
                    Thread.sleep(OFTEN);
                }
                proxy.restore();

                assertThat(publish(cutOff, 2, "b")).isEqualTo(Outcome.LOST);
                read(cutOff, 2);
                assertThat(cutOff.fence()).isFalse();
            }
        }

        @Test
        void aWriterThatKeepsLosingIsHeardByOneThatNeverReads() {
            try (CommitLog winner = open();
                    CommitLog loser = open()) {
                List<Outcome> ofTheWinner = new ArrayList<>();
                for (long sequence = 1; sequence <= 8 && !ofTheWinner.contains(Outcome.LOST); sequence++) {
                    ofTheWinner.add(publish(winner, sequence, "w"));
                    assertThat(publish(loser, sequence, "l")).isEqualTo(Outcome.LOST);
                    read(loser, sequence);
                }

                assertThat(ofTheWinner).contains(Outcome.LOST);
                assertThat(read(winner, ofTheWinner.size()).values()).containsExactly("");
            }
        }

        private CommitLog through(FaultProxy proxy) {
            return CommitLog.on(store.through(proxy, root).objects());
        }

        private String keyOf(int sequence) {
            return objects.list(Slots.FOLDER).stream()
                    .filter(key -> key.contains("/entries/"))
                    .toList()
                    .reversed()
                    .get(sequence - 1);
        }
    }
}
