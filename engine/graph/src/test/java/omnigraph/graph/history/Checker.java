package omnigraph.graph.history;

import static java.util.Comparator.comparingLong;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.stream.IntStream;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.graph.Graph;
import omnigraph.graph.ReadTarget;
import omnigraph.graph.Snapshot;

/** Judges calls against every state that a graph has had. */
final class Checker {
    /** The commit that hired everyone. Calls begin after it. */
    private static final int FIRST_GENERATION = 2;

    /** Oldest first. A call's place is the index of the state that it left. */
    private final List<Office> states = new ArrayList<>();

    private final Map<String, Integer> places = new HashMap<>();

    private record Placed(long end, int place) {}

    Checker(Graph graph) {
        Snapshot snapshot = graph.snapshot();
        for (long generation = snapshot.commit().generation(); generation >= FIRST_GENERATION; generation--) {
            states.addFirst(Office.of(snapshot));
            places.put(snapshot.commit().id(), (int) generation - FIRST_GENERATION);
            snapshot = graph.snapshot(ReadTarget.commit(snapshot.commit().parent()));
        }
    }

    void checkConstraints() {
        assertThat(states).allMatch(Office::keepsTheRules);
    }

    /**
     * Strict serializability: every call has a place at which, run alone, it gets the answer that it got, and no call's
     * place is before that of one which ended before it began. The earliest such place leaves most room for the rest.
     *
     * @param excused refusals that may come at any time
     */
    void checkSerializable(List<Call> calls, Set<ErrorCode> excused) {
        assertThat(calls.stream().filter(call -> call.commit() != null).map(call -> places.get(call.commit())))
                .as("the places of the acknowledged commits")
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(1, states.size()).boxed().toList());
        PriorityQueue<Placed> running = new PriorityQueue<>(comparingLong(Placed::end));
        int floor = 0;
        for (Call call : calls.stream().sorted(comparingLong(Call::start)).toList()) {
            while (!running.isEmpty() && running.peek().end < call.start()) {
                floor = Math.max(floor, running.remove().place);
            }
            boolean isExcused = call.refusal() != null && excused.contains(call.refusal());
            running.add(new Placed(call.end(), isExcused ? floor : place(call, floor)));
        }
    }

    private int place(Call call, int floor) {
        if (call.commit() == null) {
            return IntStream.range(floor, states.size())
                    .filter(place -> changesNothingAt(call, place))
                    .findFirst()
                    .orElseThrow(() -> new AssertionError("no state from %d on explains %s".formatted(floor, call)));
        }
        int place = places.get(call.commit());
        Office before = states.get(place - 1);
        assertThat(place)
                .as("%s comes before a call that had ended when it began", call)
                .isGreaterThan(floor);
        assertThat(readsHoldAt(call, place - 1))
                .as("%s committed on a stale read of %s", call, before)
                .isTrue();
        assertThat(states.get(place))
                .as("%s, after %s", call, before)
                .isEqualTo(call.step().applyTo(before));
        return place;
    }

    private boolean changesNothingAt(Call call, int place) {
        Office state = states.get(place);
        Office result = call.step().applyTo(state);
        boolean readsHold = readsHoldAt(call, place);
        return switch (call.refusal()) {
            case null -> readsHold && result.equals(state);
            case WRITE_CONFLICT, HEAD_MOVED -> !readsHold;
            case CONSTRAINT_VIOLATED -> readsHold && !result.keepsTheRules();
            default -> false;
        };
    }

    private boolean readsHoldAt(Call call, int place) {
        return call.step().readsHoldIn(states.get(place), (long) place + FIRST_GENERATION);
    }
}
