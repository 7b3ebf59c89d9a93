package omnigraph.graph.load;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.graph.state.Event.TableChange;
import omnigraph.graph.table.DataFiles;
import omnigraph.graph.table.SharedFile;
import omnigraph.graph.write.RowBuffer;
import omnigraph.storage.lance.DataFile;
import omnigraph.storage.lance.Fragment;
import omnigraph.storage.lance.TableVersion;
import org.jspecify.annotations.Nullable;

/** Every file and version that one load or merge has written, so that those which it does not publish can go. */
public final class Leftovers {
    private final DataFiles files;
    private final List<RowBuffer> buffers = new ArrayList<>();
    private final List<Made> versions = new ArrayList<>();

    /** The versions of other writes, with which its own share files. */
    private final List<TableVersion> bases = new ArrayList<>();

    private record Made(EntityType type, TableVersion version) {}

    public Leftovers(DataFiles files) {
        this.files = files;
    }

    public void add(RowBuffer rows) {
        buffers.add(rows);
    }

    public void add(EntityType type, TableVersion version, @Nullable TableVersion base) {
        if (base != null && versions.stream().noneMatch(made -> made.version.equals(base))) {
            bases.add(base);
        }
        versions.add(new Made(type, version));
    }

    public void discardAllBut(List<TableChange> commit) {
        List<TableVersion> published = commit.stream()
                .filter(TableChange.Rewritten.class::isInstance)
                .map(change -> ((TableChange.Rewritten) change).version())
                .filter(Objects::nonNull)
                .toList();
        List<TableVersion> inUse =
                Stream.concat(bases.stream(), published.stream()).toList();
        Set<DataFile> kept = inUse.stream()
                .flatMap(version -> version.fragments().stream())
                .map(Fragment::file)
                .collect(Collectors.toSet());
        for (Made made : versions) {
            if (!published.contains(made.version)) {
                files.store().discard(made.type, made.version, inUse);
                discard(made.type, files.share(made.version), kept);
            }
        }
        buffers.forEach(rows -> discard(rows.type(), rows.files(), kept));
    }

    private void discard(EntityType type, List<SharedFile> written, Set<DataFile> kept) {
        written.stream().filter(file -> !kept.contains(file.data())).forEach(file -> files.discard(type, file));
    }
}
