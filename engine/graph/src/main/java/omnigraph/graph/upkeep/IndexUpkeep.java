package omnigraph.graph.upkeep;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.state.Coordinator;
import omnigraph.graph.state.Event;
import omnigraph.graph.state.GraphState;
import omnigraph.graph.state.Head;
import omnigraph.graph.table.IndexBuilds;
import org.slf4j.LoggerFactory;

/** Has the search indexes of new files built, in the process that published the files. */
public final class IndexUpkeep {
    /** A process that lives for one write is gone by then, and a run of loads is looked at once. */
    private static final Duration DELAY = Duration.ofSeconds(1);

    private final Coordinator coordinator;
    private final IndexBuilds builds;
    private final Set<String> dueBranches = ConcurrentHashMap.newKeySet();

    public IndexUpkeep(Coordinator coordinator, IndexBuilds builds) {
        this.coordinator = coordinator;
        this.builds = builds;
    }

    /** Never blocks. */
    public void consider(List<Event> events) {
        for (Event event : events) {
            if (event instanceof Event.Folded(var anchor)) {
                catchUpLater(anchor.commit().branch());
            } else if (event instanceof Event.Committed committed && mayNeedIndexes(committed)) {
                catchUpLater(committed.commit().branch());
            }
        }
    }

    private static boolean mayNeedIndexes(Event.Committed committed) {
        for (Event.TableChange change : committed.changes()) {
            if (change instanceof Event.TableChange.Rewritten) {
                return true;
            }
        }
        return committed.schema() != null;
    }

    private void catchUpLater(String branch) {
        if (dueBranches.add(branch)) {
            builds.later(DELAY, () -> catchUp(branch));
        }
    }

    private void catchUp(String branch) {
        dueBranches.remove(branch);
        try {
            GraphState state = coordinator.current();
            if (state.hasBranch(branch, Blocking.ALLOWED)) {
                Head head = state.head(branch);
                head.catalog().types().stream()
                        .filter(this::wantsIndexes)
                        .map(type -> head.table(type, Blocking.ALLOWED))
                        .flatMap(SearchIndexes::missing)
                        .forEach(index -> {
                            var _ = index.start(false);
                        });
            }
        } catch (RuntimeException failure) {
            LoggerFactory.getLogger(IndexUpkeep.class)
                    .debug("The indexes of {} are left to the first search", branch, failure);
        }
    }

    /** No other table is opened. */
    private boolean wantsIndexes(EntityType type) {
        return type.columns().stream()
                .anyMatch(column -> SearchIndexes.isDeclared(type, column) || builds.wasSearched(column));
    }
}
