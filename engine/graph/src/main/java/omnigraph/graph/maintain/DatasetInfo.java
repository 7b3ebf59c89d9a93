package omnigraph.graph.maintain;

import com.google.common.primitives.UnsignedLong;
import java.math.BigInteger;
import java.util.List;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.state.Head;
import omnigraph.graph.table.Table;
import omnigraph.graph.upkeep.SearchIndexes;
import omnigraph.storage.lance.TableStore;
import omnigraph.storage.lance.TableVersion;
import org.jspecify.annotations.Nullable;

/**
 * Where plain Lance finds one table.
 *
 * @param path under the graph's folder
 * @param version detached, and so negative. Null if the table has never been written to Lance
 * @param overlayChanges how many row changes that version lacks. There are none after an optimize
 * @param indexes of the String and Vector properties that have an {@code @index}
 */
public record DatasetInfo(
        EntityType type,
        long entities,
        String path,
        @Nullable Long version,
        long overlayChanges,
        List<IndexInfo> indexes) {

    /** The version as Lance spells it outside Java. */
    public @Nullable BigInteger unsignedVersion() {
        return version == null ? null : UnsignedLong.fromLongBits(version).bigIntegerValue();
    }

    public static DatasetInfo of(Head head, EntityType type) {
        Table table = head.table(type, Blocking.ALLOWED);
        TableVersion version = head.state(type).base();
        return new DatasetInfo(
                type,
                table.liveRows(),
                TableStore.path(type),
                version == null ? null : version.version(),
                table.changes().size(),
                type.columns().stream()
                        .filter(column -> SearchIndexes.isDeclared(type, column))
                        .map(column -> IndexInfo.of(table, column))
                        .toList());
    }
}
