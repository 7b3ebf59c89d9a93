package omnigraph.graph.exec;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import org.jspecify.annotations.Nullable;

/** Matches the entities of another plan that have the row's keys. That plan runs once, when the first row arrives. */
final class JoinFinder extends KeyedFinder {
    private final int variable;
    private final Evaluator[] buildKeys;
    private final Grouping grouping;
    private @Nullable Operator build;

    /** The entries of a group form a chain from its newest. Links count from 1, so that 0 ends a chain. */
    private final IntArrayList entities = new IntArrayList(0);

    private final IntArrayList older = new IntArrayList(0);
    private final IntArrayList newest = new IntArrayList(0);

    private int[] groups = Batch.ZEROS;
    private int link;

    JoinFinder(Operator build, int variable, Evaluator[] buildKeys, Evaluator[] probeKeys) {
        super(probeKeys);
        this.build = build;
        this.variable = variable;
        this.buildKeys = buildKeys;
        this.grouping = new Grouping(build.execution, buildKeys.length);
    }

    @Override
    public void prepare(Batch batch) {
        if (build != null) {
            hash(build);
            build = null;
        }
        super.prepare(batch);
        groups = grouping.number(keys, batch.size(), false);
    }

    private void hash(Operator rows) {
        newest.size(grouping.size());
        long held = 0;
        for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
            int[] numbers = grouping.number(Evaluator.evaluateAll(buildKeys, batch), batch.size(), true);
            newest.size(grouping.size());
            entities.addElements(entities.size(), batch.entities(variable), 0, batch.size());
            for (int i = 0; i < batch.size(); i++) {
                older.add(newest.set(numbers[i], older.size() + 1));
            }
            long bytes = grouping.bytes() + Integer.BYTES * (2L * entities.elements().length + newest.size());
            rows.execution.allocate(bytes - held);
            held = bytes;
        }
    }

    @Override
    boolean search(int row, int wanted, IntArrayList out) {
        link = groups[row] == LongNumbering.ABSENT ? 0 : newest.getInt(groups[row]);
        return findMore(wanted, out);
    }

    @Override
    public boolean findMore(int wanted, IntArrayList out) {
        for (int i = 0; i < wanted && link != 0; i++) {
            out.add(entities.getInt(link - 1));
            link = older.getInt(link - 1);
        }
        return link != 0;
    }
}
