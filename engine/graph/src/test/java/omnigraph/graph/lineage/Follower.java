package omnigraph.graph.lineage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import omnigraph.compiler.type.BlobValue;
import omnigraph.graph.Graph;
import omnigraph.graph.blob.BlobContent;
import omnigraph.graph.changes.Baseline;
import omnigraph.graph.changes.ChangeFilter;
import omnigraph.graph.changes.EntityChange;
import omnigraph.graph.changes.FeedBlock;
import omnigraph.graph.changes.FeedPage;
import omnigraph.graph.changes.FeedRequest;
import omnigraph.graph.changes.FeedStart;
import omnigraph.graph.changes.Image;
import omnigraph.graph.changes.PageSize;
import omnigraph.graph.changes.SchemaStep;

/** A consumer of one branch's feed, who keeps a copy of the branch. */
final class Follower {
    final Map<String, Map<String, String>> copy;
    /** The last commit that the copy holds whole. */
    String commit;

    private final String branch;
    private FeedStart next;
    /** Those of the commit being read, whose earlier images have the old names. */
    private List<SchemaStep.Rename> renames = List.of();

    Follower(Graph graph, String branch) throws IOException {
        this.branch = branch;
        try (Baseline baseline = graph.changes().baseline(branch, ChangeFilter.ALL)) {
            var records = new ByteArrayOutputStream();
            baseline.writeTo(records);
            copy = Records.read(records);
            commit = baseline.commit().id();
            next = FeedStart.cursor(baseline.cursor());
        }
    }

    void catchUp(Graph graph, int pageSize) throws IOException {
        FeedPage page;
        do {
            page = graph.changes()
                    .poll(FeedRequest.of(branch, next)
                            .withSize(PageSize.of(pageSize))
                            .crossingSchemas());
            for (FeedBlock block : page.blocks()) {
                if (block.schema() != null) {
                    renames = block.schema().renames();
                    copy.values().forEach(values -> rename(values, renames));
                }
                apply(graph, block.changes(), copy, renames);
                if (block.isComplete()) {
                    commit = block.cause().id();
                    renames = List.of();
                }
            }
            next = page.next();
        } while (!page.caughtUp());
    }

    /** Also checks that each change is one, and starts from what is there. */
    static void apply(Graph graph, List<EntityChange> changes, Map<String, Map<String, String>> entities)
            throws IOException {
        apply(graph, changes, entities, List.of());
    }

    private static void apply(
            Graph graph,
            List<EntityChange> changes,
            Map<String, Map<String, String>> entities,
            List<SchemaStep.Rename> renames)
            throws IOException {
        for (EntityChange change : changes) {
            Image image = change.after() == null ? change.before() : change.after();
            String id = change.type().name().equals("Knows") ? image.from() + ">" + image.to() : change.id();
            Map<String, String> before = values(graph, change.before());
            Map<String, String> after = values(graph, change.after());
            assertThat(after == null ? entities.remove(id) : entities.put(id, after))
                    .as("%s before its %s", id, change.op())
                    .isEqualTo(rename(before, renames))
                    .isNotEqualTo(after);
        }
    }

    private static Map<String, String> rename(Map<String, String> values, List<SchemaStep.Rename> renames) {
        for (SchemaStep.Rename rename : renames) {
            if (values != null && values.containsKey(rename.from())) {
                values.put(rename.property(), values.remove(rename.from()));
            }
        }
        return values;
    }

    private static Map<String, String> values(Graph graph, Image image) throws IOException {
        if (image == null) {
            return null;
        }
        Map<String, String> values = new HashMap<>();
        for (var property : image.properties().entrySet()) {
            if (property.getValue() instanceof BlobValue.Managed blob) {
                try (InputStream bytes = new BlobContent(graph.hosting().blobs(), blob, "").stream()) {
                    values.put(property.getKey(), new String(bytes.readAllBytes(), UTF_8));
                }
            } else if (property.getValue() != null) {
                values.put(property.getKey(), property.getValue().toString());
            }
        }
        values.remove("name");
        return values;
    }
}
