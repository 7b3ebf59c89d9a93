package omnigraph.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.graph.ReadTarget;
import omnigraph.graph.changes.ChangeFilter;
import omnigraph.graph.maintain.DatasetInfo;
import omnigraph.graph.merge.MergeOptions;
import omnigraph.graph.reclaim.CleanupOptions;
import omnigraph.graph.schema.DataLoss;
import omnigraph.graph.write.WriteOptions;
import omnigraph.storage.Root;
import org.junit.jupiter.api.Test;

class ApplyTest extends ClusterFixture {
    private static final String WIDER = SCHEMA.replace("}", "zone: String? }");

    @Test
    void plansWithoutWritingThenAppliesOnce() {
        Plan plan = cluster.plan(config(), DataLoss.REFUSED);
        assertThat(plan.changes())
                .hasSize(6)
                .allMatch(change -> change.operation().equals("create"));
        assertThat(folder.resolve("__cluster")).doesNotExist();

        assertThat(apply().changes()).isEqualTo(plan.changes());
        Cluster.Status status = cluster.status();
        assertThat(apply()).isEqualTo(new Cluster.Applied(true, true, List.of(), List.of(), null));
        assertThat(cluster.status()).isEqualTo(status);
        assertThat(cluster.observe().graphs()).isEqualTo(Map.of("east", "in_sync", "west", "in_sync"));
        assertThat(cluster.queriesOf("east").usable()).containsOnlyKeys("stops");
    }

    @Test
    void losesNoDataUnlessAllowedTo() throws IOException {
        apply();
        try (Graph east = open("east")) {
            addStop(east, null);
        }
        write("east.pg", "node Stop { name: String @key }");
        write("cluster.yaml", YAML.replace("  west: {schema: west.pg}\n", ""));
        assertThat(cluster.plan(config(), DataLoss.REFUSED).approvalsRequired())
                .containsExactly("schema.east", "graph.west");
        assertThat(apply().ok()).isFalse();
        assertThat(List.of(schemaOf("east"), schemaOf("west"))).containsOnly(SCHEMA);

        assertThat(cluster.apply(config(), LOSING_DATA).deployment().result().graphs())
                .isEqualTo(Map.of("east", "applied", "west", "deleted"));
        assertThat(schemaOf("east")).doesNotContain("delay");
        assertThat(path("west")).doesNotExist();
    }

    @Test
    void neverRecreatesAGraphThatVanished() throws IOException {
        apply();
        MoreFiles.deleteRecursively(path("west"));
        assertThat(apply().diagnostics()).extracting(Finding::code).containsExactly("graph_root_missing");
        assertThat(cluster.observe().graphs()).containsEntry("west", "missing");
        assertThat(path("west")).doesNotExist();
    }

    @Test
    void adoptsAGraphThatIsAlreadyInItsPlace() {
        try (Graph west = Graph.create(path("west"), SCHEMA + "\n", GraphOptions.defaults())) {
            addStop(west, null);
        }
        assertThat(apply().converged()).isTrue();
        try (Graph west = open("west")) {
            assertThat(west.snapshot().datasets())
                    .extracting(DatasetInfo::entities)
                    .containsExactly(1L);
        }
    }

    @Test
    void aGraphThatFailsIsLeftAsItWasAndTheOthersGoOn() throws IOException {
        apply();
        write("east.pg", "node Stop { name: String @key }");
        write("west.pg", WIDER);
        Rollout rollout = begin().rollout();
        try (Graph east = open("east")) {
            addStop(east, null);
        }
        Receipt.Result result = rollout.run().result();
        assertThat(result.converged()).isFalse();
        assertThat(result.graphs().get("east")).startsWith("not applied").contains("losing the data");
        assertThat(List.of(schemaOf("east"), schemaOf("west"))).containsExactly(SCHEMA, WIDER);
        assertThat(cluster.observe().ok()).isTrue();
    }

    @Test
    void anInterruptedApplyIsSettledByItsIdWithoutReplay() throws IOException {
        apply();
        write("east.pg", WIDER);
        write("west.pg", WIDER);
        var dying = new Cluster(Root.of(folder), GraphOptions.defaults(), id -> {
            if (id.equals("west") && cluster.status().outstandingId() != null) {
                throw new IllegalStateException("the process ends here");
            }
            return null;
        });
        assertThatThrownBy(() -> dying.apply(config(), Cluster.Order.DEFAULT)).hasMessage("the process ends here");
        assertThatThrownBy(this::apply).hasMessageContaining("state_lock_held");
        assertThat(cluster.observe().graphs()).containsEntry("east", "drifted");

        String id = cluster.status().outstandingId();
        Receipt settled = cluster.settle(id);
        assertThat(settled.result().graphs())
                .isEqualTo(Map.of("east", "applied", "west", "not applied: the deployment was interrupted"));
        assertThat(schemaOf("west")).isEqualTo(SCHEMA);
        assertThat(cluster.settle(id)).isEqualTo(settled);
        assertThat(apply().changes()).extracting(Plan.Change::resource).containsExactly("graph.west", "schema.west");
    }

    @Test
    void aHolderWhoseLockWasRemovedOrHasExpiredChangesNothing() throws IOException {
        apply();
        write("east.pg", WIDER);
        Rollout unlocked = begin().rollout();
        assertThatThrownBy(() -> cluster.forceUnlock("another")).hasMessageContaining("not another");
        cluster.forceUnlock(cluster.status().lockId());
        Rollout expired = begin().rollout();
        cluster.store.advance(cluster.ledger().withLock(new Ledger.Lock("old", 0)));
        write("east.pg", SCHEMA + "\n");
        assertThat(apply().converged()).isTrue();

        assertThatThrownBy(unlocked::run).hasMessageContaining("lost the cluster's lock");
        assertThatThrownBy(expired::run).hasMessageContaining("lost the cluster's lock");
        assertThat(schemaOf("east")).isEqualTo(SCHEMA + "\n");
    }

    @Test
    void ofManyAtOnceOneTakesTheLock() throws InterruptedException {
        Config config = config();
        Callable<Rollout> begin = () -> Cluster.at(Root.of(folder))
                .begin(config, Cluster.Order.DEFAULT, _ -> {})
                .rollout();
        try (var threads = Executors.newFixedThreadPool(8)) {
            Map<Boolean, List<Future<Rollout>>> won = threads.invokeAll(Collections.nCopies(8, begin)).stream()
                    .collect(Collectors.partitioningBy(start -> start.state() == Future.State.SUCCESS));
            assertThat(won.get(true)).hasSize(1);
            assertThat(won.get(false))
                    .allSatisfy(start -> assertThat(start.exceptionNow()).hasMessageContaining("state_lock_held"));
        }
    }

    @Test
    void anIdAnswersForItsOwnInputUntilItsResultExpires() throws IOException {
        apply();
        String rival = cluster.ledger().newId();
        var order = new Cluster.Order(cluster.ledger().newId(), "maya", DataLoss.REFUSED);
        assertThat(cluster.find(order.id()).status()).isEqualTo("not_recorded");
        write("east.pg", WIDER);
        Receipt first = cluster.apply(config(), order).deployment();
        assertThat(cluster.apply(config(), order).deployment()).isEqualTo(first);
        assertThat(cluster.find(rival).status()).isEqualTo("identity_mismatch");
        assertThat(cluster.find("X" + rival).status()).isEqualTo("different_ledger");
        write("west.pg", WIDER);
        assertThatThrownBy(() -> cluster.apply(config(), order)).hasMessageContaining("a different deployment");

        Ledger ledger = cluster.ledger();
        var later = new Ledger.Outstanding("later", null, "", "", Map.of(), null, null);
        for (int i = 0; i < 32; i++) {
            assertThat(ledger.find(order.id())).isEqualTo(first);
            ledger = ledger.with(later).ended(Map.of(), new Receipt.Result("later", null, "", 0, "", Map.of(), true));
        }
        assertThat(ledger.find(order.id()).status()).isEqualTo("result_expired");
    }

    @Test
    void onlyADeploymentChangesTheSchemaOfMain() {
        apply();
        try (Graph west = open("west")) {
            assertThatThrownBy(() -> west.applySchema(WriteOptions.DEFAULT, WIDER, DataLoss.REFUSED))
                    .hasMessageContaining("cluster apply");
            WriteOptions draft = WriteOptions.of("draft", null);
            west.branches().create(WriteOptions.DEFAULT, "draft").await();
            west.applySchema(draft, WIDER, DataLoss.REFUSED);
            assertThatThrownBy(() -> west.branches().merge(WriteOptions.DEFAULT, "draft", MergeOptions.DEFAULT))
                    .hasMessageContaining("cluster apply");
            assertThat(west.snapshot().catalog().source()).isEqualTo(SCHEMA);
        }
    }

    @Test
    void aDeploymentsMigrationCannotBeReverted() throws IOException {
        apply();
        write("west.pg", WIDER);
        apply();
        try (Graph west = open("west")) {
            String migration = west.snapshot().commit().id();
            assertThatThrownBy(() -> west.commits().revert(WriteOptions.DEFAULT, migration, MergeOptions.DEFAULT))
                    .hasMessageContaining("cluster apply");
        }
        assertThat(schemaOf("west")).isEqualTo(WIDER);
    }

    @Test
    void aHolderRenewsItsLockAndOutlivesARenewalThatFails() throws IOException {
        Rollout rollout = begin().rollout();
        Ledger before = cluster.ledger();
        Path ledger = folder.resolve("__cluster/ledger"), aside = folder.resolve("aside");
        Files.move(ledger, aside);
        Files.createFile(ledger);
        rollout.renew();
        Files.delete(ledger);
        Files.move(aside, ledger);

        rollout.renew();
        Ledger after = cluster.ledger();
        assertThat(after.revision()).isEqualTo(before.revision() + 1);
        assertThat(after.outstanding().lock().id())
                .isEqualTo(before.outstanding().lock().id());
        assertThat(after.outstanding().lock().expiresAtMillis())
                .isGreaterThanOrEqualTo(before.outstanding().lock().expiresAtMillis());
        assertThat(rollout.run().result().converged()).isTrue();
    }

    @Test
    void theLedgerKeepsFewRevisionsAndAStalledProcessCannotWinAPrunedOne() throws IOException {
        apply();
        Ledger stale = cluster.ledger();
        write("east.pg", WIDER);
        Rollout stalled = begin().rollout();
        Ledger held = cluster.ledger();
        cluster.forceUnlock(held.lockId());
        for (int i = 0; i < ClusterStore.KEPT_REVISIONS; i++) {
            write("east.pg", SCHEMA + "\n".repeat(i + 1));
            apply();
        }
        Ledger newest = cluster.ledger();

        assertThat(cluster.store.advance(stale.with(held.outstanding()))).isFalse();
        assertThat(cluster.store.advance(held.withLock(null))).isFalse();
        stalled.renew();
        assertThatThrownBy(stalled::run).hasMessageContaining("lost the cluster's lock");
        assertThat(cluster.ledgerSince(stale)).isEqualTo(newest);
        assertThat(Root.of(folder).objects().list("__cluster/ledger/")).hasSize(ClusterStore.KEPT_REVISIONS);
        assertThat(schemaOf("east")).doesNotContain("zone");
    }

    @Test
    void theReleaseSurvivesCheckpointsAndCleanup() {
        apply();
        try (Graph west = open("west")) {
            addStop(west, null);
            west.fold();
            west.maintenance()
                    .cleanup(CleanupOptions.keeping(1).withGrace(Duration.ZERO).confirmed());
        }
        assertThat(cluster.observe().ok()).isTrue();
    }

    @Test
    void aDirectWriteNeedsAnActorWhomTheActivePolicyAllows() throws IOException {
        apply();
        try (Graph east = Cluster.openGraph(Root.of(path("east")), GraphOptions.defaults())) {
            assertThatThrownBy(() -> addStop(east, null))
                    .hasMessageContaining("does not allow a caller without an actor");
            addStop(east, "maya");
            var pinned = ReadTarget.commit(east.snapshot().commit().id());
            write("data.yaml", "version: 1");
            apply();
            assertThatThrownBy(() -> east.snapshot(pinned)).hasMessageContaining("a deployment has just changed");
            assertThatThrownBy(() -> addStop(east, "maya")).hasMessageContaining("a deployment has just changed");
            assertThatThrownBy(east::snapshot).hasMessageContaining("a deployment has just changed");
            assertThatThrownBy(() -> east.branches().list()).hasMessageContaining("a deployment has just changed");
            assertThatThrownBy(() -> east.changes().baseline("main", ChangeFilter.ALL))
                    .hasMessageContaining("a deployment has just changed");
        }
    }

    private Cluster.Start begin() {
        return cluster.begin(config(), Cluster.Order.DEFAULT, _ -> {});
    }
}
