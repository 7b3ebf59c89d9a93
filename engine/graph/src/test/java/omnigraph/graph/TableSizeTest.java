package omnigraph.graph;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.graph.cache.DerivedCache;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.table.Change;
import omnigraph.graph.table.DataFiles;
import omnigraph.graph.table.FileBuilder;
import omnigraph.graph.table.Table;
import omnigraph.graph.table.VersionWriter;
import omnigraph.storage.lance.Fragment;
import omnigraph.storage.lance.TableStore;
import omnigraph.storage.store.ObjectStore;
import org.junit.jupiter.api.Test;

class TableSizeTest extends GraphFixture {
    private static final int NODES = 8_000;

    @Test
    void aFoldLeavesAloneTheFilesThatWereCutForBeingFull() {
        create("node N { k: String @key }");
        EntityType type = graph.snapshot().catalog().node("N");
        DataFiles files =
                new DataFiles(TableStore.local(root), ObjectStore.local(root), new DerivedCache(1 << 20), 32 << 10);
        FileBuilder builder = new FileBuilder(type, files);
        IntStream.range(0, NODES).forEach(n -> builder.add(new Object[] {"n" + n, "n" + n}));
        Table table = Table.of(type, builder.files(), files)
                .apply(List.of(new Change(Change.Kind.INSERT, new Object[] {"x", "x"})));

        var version = VersionWriter.write(table, null).version();

        assertThat(builder.files()).hasSizeGreaterThan(3);
        assertThat(version.fragments().stream().map(Fragment::file))
                .containsAll(builder.files().stream().map(file -> file.data()).toList());
    }

    @Test
    void aGraphFourTimesItsCacheAnswersAsOneThatFits() {
        create("node N { k: String @key  group: I32 @index  text: String }  edge E: N -> N");
        StringBuilder records = new StringBuilder();
        for (int n = 0; n < NODES; n++) {
            records.append("{'type':'N','data':{'k':'n%d','group':%d,'text':'%064d'}}".formatted(n, n % 50, n));
            for (int step = 1; step <= 3; step++) {
                records.append("{'edge':'E','from':'n%d','to':'n%d'}".formatted(n, n * 7 * step % NODES));
            }
        }
        load(LoadMode.APPEND, records.toString());
        mutate("update N set { group: 50 } where group = 7");
        var head = graph.snapshot().head();
        long decoded = head.catalog().types().stream()
                .flatMap(type -> head.state(type).base().fragments().stream())
                .mapToLong(fragment -> fragment.file().heapBytes())
                .sum();
        Graph small = open(GraphOptions.defaults().withCacheBytes(decoded / 4));

        for (int round = 0; round < 2; round++) {
            for (String read : List.of(
                    "match { $a: N { group: 50 }  $a e{1,3} $b } return { $a.k, $b.text }",
                    "match { $a $l:e $b } return { $b.group, count(distinct $l.@id), max($a.text) as last }",
                    "match { $a: N  not { $b e $a  $b.group > 9 } } return { $a.text }")) {
                assertThat(rows(small.snapshot(), read)).isNotEmpty().isEqualTo(rows(read));
            }
        }
    }
}
