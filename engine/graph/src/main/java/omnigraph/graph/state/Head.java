package omnigraph.graph.state;

import static java.util.stream.Collectors.toMap;

import io.vavr.collection.HashMap;
import java.util.Map;
import java.util.Objects;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.state.Event.Committed;
import omnigraph.graph.state.Event.Schema;
import omnigraph.graph.state.Event.TableChange;
import omnigraph.graph.table.DataFiles;
import omnigraph.graph.table.Table;
import omnigraph.graph.table.Tables;
import org.jspecify.annotations.Nullable;

/** The schema and every table, as one commit left them, and the line on which the next commit would go. */
public final class Head implements Tables {
    /** What replaying a commit costs beyond its rows, in the unit of {@link #overlayBytes}. */
    private static final int COMMIT_BYTES = 256;

    private final Commit commit;
    private final Line line;
    private final Content content;
    private final Backlog backlog;

    /** About how much must be replayed to make a head from its anchor: in all, and of that, off {@code main}. */
    public record Backlog(long bytes, long bytesOffMain) {
        static final Backlog NONE = new Backlog(0, 0);

        Backlog plus(long more, Line line) {
            return new Backlog(bytes + more, bytesOffMain + (line.equals(Line.MAIN) ? 0 : more));
        }
    }

    /** {@code tables} is by type id. {@code schemaLife} is new after every change of schema, even one back. */
    private record Content(
            Schema schema, Object schemaLife, HashMap<Integer, TableState> tables, long overlayBytes, DataFiles files) {

        static Content empty(Schema schema, DataFiles files) {
            return new Content(schema, new Object(), HashMap.empty(), 0, files).under(schema);
        }

        /** Each of the schema's types keeps its entities, or starts with none. */
        Content under(Schema later) {
            Content next = new Content(later, new Object(), HashMap.empty(), 0, files);
            for (EntityType type : later.catalog().types()) {
                TableState known = tables.get(type.id()).getOrNull();
                next = next.with(known == null ? TableState.empty(type, files) : known.retype(type));
            }
            return next;
        }

        Content with(TableState table) {
            int id = table.type().id();
            long bytes = overlayBytes
                    + table.overlayBytes()
                    - tables.get(id).map(TableState::overlayBytes).getOrElse(0L);
            return new Content(schema, schemaLife, tables.put(id, table), bytes, files);
        }
    }

    private Head(Commit commit, Line line, Content content, Backlog backlog) {
        this.commit = commit;
        this.line = line;
        this.content = content;
        this.backlog = backlog;
    }

    static Head first(Committed event, DataFiles files) {
        return new Head(
                event.commit(), Line.MAIN, Content.empty(Objects.requireNonNull(event.schema()), files), Backlog.NONE);
    }

    static Head of(Anchor anchor, Line line, DataFiles files) {
        Content content = Content.empty(anchor.schema(), files);
        for (Anchor.Stored stored : anchor.tables()) {
            content = content.with(
                    TableState.of(content.tables.get(stored.table()).get().type(), stored, files, null));
        }
        return new Head(anchor.commit(), line, content, Backlog.NONE);
    }

    public Commit commit() {
        return commit;
    }

    public Line line() {
        return line;
    }

    public Schema schema() {
        return content.schema;
    }

    public Catalog catalog() {
        return content.schema.catalog();
    }

    /** True only if no commit between this head and an earlier one of its line has changed the schema. */
    public boolean hasKeptSchemaOf(Head earlier) {
        return content.schemaLife.equals(earlier.content.schemaLife);
    }

    public DataFiles files() {
        return content.files;
    }

    /** About how much heap the overlays hold together. */
    public long overlayBytes() {
        return content.overlayBytes;
    }

    public Backlog backlog() {
        return backlog;
    }

    public TableState state(EntityType type) {
        return content.tables.get(type.id()).get();
    }

    @Override
    public Table table(EntityType type, Blocking blocking) {
        return state(type).table(blocking);
    }

    /** The same commit, as the start of another line. */
    public Head on(Line other) {
        return new Head(commit, other, content, backlog);
    }

    public Commit nextCommit(@Nullable String actor) {
        return commit.childOn(line, actor, null);
    }

    public Commit nextCommit(@Nullable String actor, Commit merged) {
        return commit.childOn(line, actor, merged.id());
    }

    public Anchor asAnchor() {
        return new Anchor(
                commit,
                schema(),
                catalog().types().stream().map(type -> state(type).stored()).toList());
    }

    /** {@code results} holds, by type id, such tables as the writer has already built for the new head. */
    public Head apply(Committed event, Map<Integer, Table> results) {
        Content next = event.schema() == null ? content : content.under(event.schema());
        long bytes = COMMIT_BYTES;
        for (TableChange change : event.changes()) {
            TableState before = next.tables.get(change.table()).get();
            TableState after = switch (change) {
                case TableChange.Rows(int table, var changes) ->
                    before.append(changes, results.get(table), !commit.line().equals(line.id()));
                case TableChange.Rewritten(int table, var version, var overlay) -> {
                    var progress = new Anchor.Progress(event.commit().generation(), 0);
                    yield TableState.of(
                            before.type(),
                            new Anchor.Stored(table, version, overlay, progress),
                            files(),
                            results.get(table));
                }
            };
            bytes += after.overlayBytes() - (change instanceof TableChange.Rows ? before.overlayBytes() : 0);
            next = next.with(after);
        }
        return new Head(event.commit(), line, next, backlog.plus(bytes, line));
    }

    /** The same entities, with the overlays that an anchor among this head's first parents makes shorter. */
    public Head startingFrom(Anchor anchor, Map<Integer, Table> results) {
        Content next = content;
        Map<Integer, EntityType> types =
                anchor.schema().catalog().types().stream().collect(toMap(EntityType::id, type -> type));
        for (Anchor.Stored stored : anchor.tables()) {
            TableState live = content.tables.get(stored.table()).getOrNull();
            if (live != null) {
                next = next.with(live.startingFrom(
                        Objects.requireNonNull(types.get(stored.table())),
                        stored,
                        anchor.commit().equals(commit),
                        results.get(stored.table())));
            }
        }
        return new Head(commit, line, next, Backlog.NONE);
    }
}
