package omnigraph.graph.merge;

import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import omnigraph.graph.index.Key;
import omnigraph.graph.table.KeyJoin;
import omnigraph.graph.table.Table;
import omnigraph.graph.table.TableDelta;
import omnigraph.graph.table.TableReader;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Several states of one table, all with the same columns, in which it finds one entity after another by id. */
final class Lineup {
    /** So many rows are matched at a time, in four bytes for each table and eight more. */
    private static final int MAX_BATCH_ROWS = 1 << 20;

    /** A reader holds every column that it has used, so each is let go after this many entities. */
    private static final int ENTITIES_PER_READER = 4096;

    private final List<Table> tables;
    private final @Nullable TableReader[] readers;
    private long entities;

    Lineup(List<Table> tables) {
        this.tables = tables;
        this.readers = new TableReader[tables.size()];
    }

    /** One entity in each table, which are known by their places in the lineup. It reads only what it is asked for. */
    final class Entity {
        private final int[] rows;
        private final @Nullable Object[] @Nullable [] values;
        private @Nullable String id;

        private Entity(@Nullable String id, int[] rows) {
            this.id = id;
            this.rows = rows;
            this.values = new Object[rows.length][];
            if (++entities % ENTITIES_PER_READER == 0) {
                Arrays.fill(readers, null);
            }
        }

        String id() {
            for (int table = 0; id == null; table++) {
                id = isIn(table) ? reader(table).id(rows[table]) : null;
            }
            return id;
        }

        int row(int table) {
            return rows[table];
        }

        boolean isIn(int table) {
            return rows[table] != Table.NO_ROW;
        }

        /** Null where the entity is absent. */
        @Nullable
        Object @Nullable [] values(int table) {
            if (values[table] == null && isIn(table)) {
                for (int other = 0; other < rows.length && values[table] == null; other++) {
                    values[table] = isSameRow(table, other) ? values[other] : null;
                }
                if (values[table] == null) {
                    values[table] = reader(table).row(rows[table]);
                }
            }
            return values[table];
        }

        boolean isSameIn(int table, int other) {
            return isIn(table) == isIn(other)
                    && (!isIn(table) || isSameRow(table, other) || areSame(values(table), values(other)));
        }

        private boolean isSameRow(int table, int other) {
            return isIn(other)
                    && (tables.get(table) == tables.get(other)
                            || tables.get(table).isSameRow(rows[table], tables.get(other), rows[other]));
        }
    }

    static boolean areSame(@Nullable Object @Nullable [] one, @Nullable Object @Nullable [] other) {
        if (one == null || other == null) {
            return one == null && other == null;
        }
        return areSame(one, other, 0, one.length);
    }

    static boolean areSame(@Nullable Object[] one, @Nullable Object[] other, int from, int to) {
        for (int position = from; position < to; position++) {
            if (!TableDelta.sameValue(one[position], other[position])) {
                return false;
            }
        }
        return true;
    }

    Entity find(String id) {
        Key key = Key.of(id);
        int[] rows = new int[tables.size()];
        for (int table = 0; table < rows.length; table++) {
            int twin = tables.indexOf(tables.get(table));
            rows[table] = twin < table ? rows[twin] : reader(table).find(key);
        }
        return new Entity(id, rows);
    }

    /** Whether the test holds for every candidate. It sees each once, until one fails. */
    boolean all(Candidates candidates, Predicate<Entity> test) {
        return switch (candidates) {
            case Candidates.Named(var ids) -> ids.stream().map(this::find).allMatch(test);
            case Candidates.Unshared(var deltas) -> {
                RoaringBitmap present = RoaringBitmap.or(
                        deltas.stream().map(TableDelta::onlyAfter).iterator());
                yield all(deltas.getFirst().after(), present, test)
                        && IntStream.range(0, deltas.size())
                                .allMatch(delta -> all(deltas.get(delta).before(), gone(deltas, delta), test));
            }
        };
    }

    /** The rows of one earlier table whose ids are neither in the later table nor in an earlier one of the list. */
    private static RoaringBitmap gone(List<TableDelta> deltas, int index) {
        TableDelta delta = deltas.get(index);
        RoaringBitmap gone = delta.onlyBefore();
        for (int other = 0; other <= index; other++) {
            Table seen = other == index ? delta.after() : deltas.get(other).before();
            gone = byId(delta.before(), gone, seen).outside(1, Integer.MAX_VALUE);
        }
        return gone;
    }

    private boolean all(Table from, RoaringBitmap rows, Predicate<Entity> test) {
        int batchRows = Math.clamp(from.rowsPerBuffer(), 1, MAX_BATCH_ROWS);
        int count = rows.getCardinality();
        for (int first = 0; first < count; first += Math.min(batchRows, count - first)) {
            int last = Math.min(count - first, batchRows) + first - 1;
            if (!allOfBatch(from, rows.selectRange(rows.select(first), rows.select(last) + 1L), test)) {
                return false;
            }
        }
        return true;
    }

    private boolean allOfBatch(Table from, RoaringBitmap batch, Predicate<Entity> test) {
        int[] own = batch.toArray();
        int[][] matches = new int[tables.size()][];
        for (int table = 0; table < matches.length; table++) {
            Table other = tables.get(table);
            int twin = tables.indexOf(other);
            matches[table] = other == from ? own : twin < table ? matches[twin] : matches(from, batch, own, other);
        }
        // In the order of the first table, a base, whose files the others mostly share.
        long[] order = new long[own.length];
        Arrays.setAll(order, i -> (long) matches[0][i] << Integer.SIZE | i);
        Arrays.sort(order);
        for (long entry : order) {
            int[] found = new int[matches.length];
            Arrays.setAll(found, table -> matches[table][(int) entry]);
            if (!test.test(new Entity(null, found))) {
                return false;
            }
        }
        return true;
    }

    private static int[] matches(Table from, RoaringBitmap batch, int[] own, Table other) {
        int[] matches = new int[own.length];
        Arrays.fill(matches, Table.NO_ROW);
        byId(from, batch, other).run(1, (row, found, _) -> {
            if (!found.isEmpty()) {
                matches[Arrays.binarySearch(own, row)] = found.getInt(0);
            }
        });
        return matches;
    }

    private static KeyJoin byId(Table from, RoaringBitmap rows, Table other) {
        return new KeyJoin(from, Table.BY_ID, rows, other, Table.BY_ID);
    }

    private TableReader reader(int table) {
        TableReader reader = readers[table];
        if (reader == null) {
            reader = tables.get(table).probe();
            readers[table] = reader;
        }
        return reader;
    }
}
