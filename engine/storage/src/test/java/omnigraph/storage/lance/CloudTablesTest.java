package omnigraph.storage.lance;

import static omnigraph.storage.lance.Rows.contents;
import static omnigraph.storage.lance.TableStoreContract.AGE;
import static omnigraph.storage.lance.TableStoreContract.PERSON;
import static org.assertj.core.api.Assertions.assertThat;
import static org.roaringbitmap.RoaringBitmap.bitmapOf;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import omnigraph.storage.Root;
import omnigraph.storage.cache.DiskCache;
import omnigraph.storage.cloud.TestStore;
import omnigraph.storage.column.Column;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(120)
class CloudTablesTest {
    @ParameterizedTest
    @EnumSource
    void plainLanceAndAnotherCacheReadATableInTheStore(TestStore store, @TempDir Path folder) throws Exception {
        Root.Cloud root = store.freshRoot();
        try (DiskCache writers = DiskCache.open(folder, 1 << 20);
                DiskCache readers = DiskCache.open(folder, 1 << 20)) {
            TableStore tables = tables(root, writers);
            List<Column> columns = Rows.random(PERSON, "p", 4, 0);
            DataFile file = tables.write(PERSON, columns);
            TableVersion version = tables.commit(PERSON, null, List.of(new Part(file, bitmapOf(1))));

            String uri = root.child(TableStore.path(PERSON)).toString();
            assertThat(TableStoreContract.scan(uri, lanceOptions(store), version)
                            .get("__id"))
                    .containsExactly("p0", "p2", "p3");
            TableStore other = tables(root, readers);
            assertThat(contents(other.read(PERSON, file, AGE))).isEqualTo(contents(columns.get(1)));
            assertThat(other.deleted(PERSON, version, version.fragments().getFirst()))
                    .containsExactly(1);
            assertThat(other.hasSchemaOf(PERSON, version)).isTrue();
            assertThat(root.objects().list(TableStore.FOLDER).stream().filter(other::isDisposable))
                    .containsExactlyInAnyOrderElementsOf(other.keys(PERSON, version));
        }
    }

    private static TableStore tables(Root root, DiskCache cache) {
        return TableStore.on(cache.over(root.objects(), root.toString()), cache.scratch(root.toString()));
    }

    /** Lance takes the same settings, in lower case. */
    private static Map<String, String> lanceOptions(TestStore store) {
        Map<String, String> options = new HashMap<>(Map.of("allow_http", "true"));
        store.environment()
                .forEach(
                        (name, value) -> options.put(name.replace("_URL_S3", "").toLowerCase(Locale.ROOT), value));
        return options;
    }
}
