package omnigraph.graph.write;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import omnigraph.compiler.catalog.EntityIds;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.ir.Expr;
import omnigraph.compiler.ir.Parameters;
import omnigraph.compiler.ir.Query;
import omnigraph.compiler.ir.Query.Assignment;
import omnigraph.compiler.ir.Relation;
import omnigraph.compiler.ir.Variable;
import omnigraph.compiler.type.Scalar;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.embed.EmbeddedProperty;
import omnigraph.graph.embed.TextVectors;
import omnigraph.graph.exec.Constants;
import omnigraph.graph.exec.PreparedMatch;
import omnigraph.graph.state.Commit;
import omnigraph.graph.table.Tables;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** A compiled mutation, with the plans of its {@code where} clauses. Shared by all who run it. */
public final class PreparedMutation {
    private final Query.Mutation query;
    private final List<Function<Arguments, Statement>> statements = new ArrayList<>();
    private final Commit.Kind kind;
    private final @Nullable Expr parent;
    private boolean setsBlobs;

    /** {@code parent} gives the id of the commit that an unattached one follows. */
    public PreparedMutation(Query.Mutation query, Commit.Kind kind, @Nullable Expr parent) {
        this.kind = kind;
        this.parent = parent;
        this.query = query;
        query.writes().forEach(write -> statements.add(prepare(write)));
    }

    /** Whether {@link #bind} may have to store bytes. */
    public boolean setsBlobs() {
        return setsBlobs;
    }

    public boolean movesBranch() {
        return kind == Commit.Kind.PUBLISHED;
    }

    public BoundMutation bind(Map<String, ?> params, long nowMillis, BlobIntake blobs, TextVectors vectors) {
        Arguments arguments = new Arguments(Parameters.bind(query.parameters(), params), nowMillis, blobs, vectors);
        List<Statement> bound = new ArrayList<>(statements.size());
        statements.forEach(statement -> bound.add(statement.apply(arguments)));
        String parentId = parent == null ? null : (String) Constants.evaluate(parent, arguments.values, nowMillis);
        return new BoundMutation(query.name(), bound, movesBranch() ? null : new OffBranch(kind, parentId));
    }

    private Function<Arguments, Statement> prepare(Query.Write write) {
        return switch (write) {
            case Query.Write.Insert(var type, var assignments) -> {
                noteBlobs(assignments);
                List<EmbeddedProperty> embedded = EmbeddedProperty.of(type);
                yield arguments -> insert(type, arguments.cells(type, assignments, embedded));
            }
            case Query.Write.Update(var rows, var target, var assignments) -> {
                noteBlobs(assignments);
                Where where = new Where(rows, target);
                List<EmbeddedProperty> embedded = EmbeddedProperty.of(where.type());
                yield arguments -> new Statement.Update(
                        where.type(),
                        where.given(arguments),
                        arguments.cells(where.type(), assignments, embedded),
                        embedded);
            }
            case Query.Write.Delete(var rows, var target) -> {
                Where where = new Where(rows, target);
                yield arguments -> new Statement.Delete(where.type(), where.given(arguments));
            }
        };
    }

    private void noteBlobs(List<Assignment> assignments) {
        setsBlobs |= assignments.stream().anyMatch(set -> set.column().type() == Scalar.BLOB);
    }

    private static Statement insert(EntityType type, List<Statement.Cell> cells) {
        @Nullable Object[] row = new Object[type.columns().size()];
        cells.forEach(cell -> row[cell.position()] = cell.value());
        row[0] = type.constraints().key().isEmpty() ? NewIds.next() : EntityIds.derive(type, row);
        return new Statement.Insert(type, row);
    }

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Arguments(@Nullable Object[] values, long nowMillis, BlobIntake blobs, TextVectors vectors) {
        List<Statement.Cell> cells(EntityType type, List<Assignment> assignments, List<EmbeddedProperty> embedded) {
            List<Statement.Cell> cells = new ArrayList<>(assignments.size());
            for (Assignment assignment : assignments) {
                Object value = Constants.evaluate(assignment.value(), values, nowMillis);
                cells.add(new Statement.Cell(type.position(assignment.column()), blobs.store(value)));
            }
            if (vectors.hasProvider()) {
                embedded.forEach(property -> followSource(property, cells));
            }
            return cells;
        }

        /** A statement that sets the source, and gives no vector, sets the vector to match: to null if there is no text. */
        private void followSource(EmbeddedProperty property, List<Statement.Cell> cells) {
            Statement.Cell source = cells.stream()
                    .filter(cell -> cell.position() == property.sourceAt())
                    .findAny()
                    .orElse(null);
            if (source == null
                    || cells.stream()
                            .anyMatch(cell -> cell.position() == property.vectorAt() && cell.value() != null)) {
                return;
            }
            String text = EmbeddedProperty.textOf(source.value());
            cells.removeIf(cell -> cell.position() == property.vectorAt());
            cells.add(new Statement.Cell(
                    property.vectorAt(), text == null ? null : vectors.of(property.type(), property.vector(), text)));
        }
    }

    private static final class Where {
        private final Relation rows;
        private final Variable target;
        private volatile @Nullable PreparedMatch plan;

        Where(Relation rows, Variable target) {
            this.rows = rows;
            this.target = target;
        }

        EntityType type() {
            return target.types().getFirst();
        }

        Function<Draft, RoaringBitmap> given(Arguments arguments) {
            return draft -> {
                IntArrayList matches = plan(draft).rows(draft, arguments.values, arguments.nowMillis, draft.control());
                RoaringBitmap set = new RoaringBitmap();
                set.addN(matches.elements(), 0, matches.size());
                return set;
            };
        }

        private PreparedMatch plan(Tables tables) {
            PreparedMatch known = plan;
            if (known == null || known.isStale(tables, Blocking.ALLOWED)) {
                known = PreparedMatch.of(rows, target, tables);
                plan = known;
            }
            return known;
        }
    }
}
