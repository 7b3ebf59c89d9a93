package omnigraph.graph.write;

import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.EntityType.EdgeType;
import omnigraph.compiler.catalog.EntityType.NodeType;
import omnigraph.compiler.catalog.Property;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.embed.EmbeddedProperty;
import omnigraph.graph.table.KeyJoin;
import omnigraph.graph.table.Table;
import omnigraph.graph.table.TableReader;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** One statement of a mutation, with all its values known. */
sealed interface Statement {

    void run(Draft draft, Affected affected);

    /** This statement, held to the entities that it would touch in this draft, which it adds to the footprint. */
    Statement pin(Draft draft, Footprint footprint);

    /** How many entities a mutation has touched so far. */
    final class Affected {
        long nodes;
        long edges;

        void add(EntityType type, int entities) {
            if (type instanceof NodeType) {
                nodes += entities;
            } else {
                edges += entities;
            }
        }
    }

    record Cell(int position, @Nullable Object value) {}

    @SuppressWarnings("ArrayRecordComponent") // The row goes into the table as it is.
    record Insert(EntityType type, @Nullable Object[] row) implements Statement {
        @Override
        public void run(Draft draft, Affected affected) {
            if (type.constraints().key().isEmpty()) {
                draft.insert(type, row);
            } else {
                draft.replace(type, row);
            }
            affected.add(type, 1);
        }

        @Override
        public Statement pin(Draft draft, Footprint footprint) {
            if (!type.constraints().key().isEmpty()) {
                footprint.put(type, (String) Objects.requireNonNull(row[0]));
            }
            return this;
        }
    }

    /** A row whose text changes loses its vector of each of the {@code embedded}, unless a cell gives another. */
    record Update(
            EntityType type, Function<Draft, RoaringBitmap> where, List<Cell> cells, List<EmbeddedProperty> embedded)
            implements Statement {
        @Override
        public void run(Draft draft, Affected affected) {
            RoaringBitmap matches = where.apply(draft);
            TableReader reader = draft.reader(type);
            RowBuffer updated = draft.newRows(type);
            matches.forEach((int match) -> {
                @Nullable Object[] row = reader.row(match);
                dropOutdatedVectors(row);
                cells.forEach(cell -> row[cell.position] = cell.value);
                updated.add(row);
            });
            draft.put(updated, matches);
            affected.add(type, matches.getCardinality());
        }

        @Override
        public Statement pin(Draft draft, Footprint footprint) {
            RoaringBitmap matches = where.apply(draft);
            TableReader first = draft.reader(type);
            matches.forEach((int match) -> footprint.set(type, first.id(match), cells));
            return new Update(type, later -> sameEntities(first, matches, later.reader(type)), cells, embedded);
        }

        private void dropOutdatedVectors(@Nullable Object[] row) {
            for (EmbeddedProperty property : embedded) {
                for (Cell cell : cells) {
                    if (cell.position == property.sourceAt() && !Objects.equals(cell.value, row[cell.position])) {
                        row[property.vectorAt()] = null;
                    }
                }
            }
        }

        private static RoaringBitmap sameEntities(TableReader first, RoaringBitmap rows, TableReader later) {
            if (later.table() == first.table()) {
                return rows;
            }
            RoaringBitmap same = new RoaringBitmap();
            rows.forEach((int row) -> same.add(later.find(first.key(Property.ID, row))));
            return same;
        }
    }

    record Delete(EntityType type, Function<Draft, RoaringBitmap> where) implements Statement {
        @Override
        public void run(Draft draft, Affected affected) {
            RoaringBitmap matches = where.apply(draft);
            for (EdgeType edge : draft.catalog().edges()) {
                RoaringBitmap incident = new RoaringBitmap();
                if (edge.source().id() == type.id()) {
                    addIncident(draft, matches, edge, true, incident);
                }
                if (edge.target().id() == type.id()) {
                    addIncident(draft, matches, edge, false, incident);
                }
                delete(draft, edge, incident, affected);
            }
            delete(draft, type, matches, affected);
        }

        @Override
        public Statement pin(Draft draft, Footprint footprint) {
            footprint.delete();
            return this;
        }

        private void addIncident(Draft draft, RoaringBitmap nodes, EdgeType edge, boolean outgoing, RoaringBitmap out) {
            Table table = draft.table(type, Blocking.ALLOWED);
            Table edges = draft.table(edge, Blocking.ALLOWED);
            out.or(new KeyJoin(table, Table.BY_ID, nodes, edges, Table.byEnd(outgoing)).matches());
        }

        private static void delete(Draft draft, EntityType type, RoaringBitmap rows, Affected affected) {
            if (!rows.isEmpty()) {
                draft.delete(type, rows);
                affected.add(type, rows.getCardinality());
            }
        }
    }
}
