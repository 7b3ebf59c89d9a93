package omnigraph.graph.exec;

import omnigraph.planner.Bindings;

/** Which variables and slots a batch copies from another, and how many it has room for. */
final class Layout {
    final int[] variables;
    final int[] slots;
    final int variableLimit;
    final int slotLimit;

    Layout(Bindings copied) {
        this(copied, Bindings.NONE);
    }

    /** {@code own} are those that the batch's owner fills in itself. */
    Layout(Bindings held, Bindings own) {
        variables = held.minus(own).variableIds();
        slots = held.minus(own).slotIds();
        variableLimit = limit(held.plus(own).variableIds());
        slotLimit = limit(held.plus(own).slotIds());
    }

    private static int limit(int[] ascending) {
        return ascending.length == 0 ? 0 : ascending[ascending.length - 1] + 1;
    }
}
