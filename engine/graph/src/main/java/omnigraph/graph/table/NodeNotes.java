package omnigraph.graph.table;

import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Function;
import omnigraph.graph.cache.Derivation;
import omnigraph.graph.cache.Pin;
import org.jspecify.annotations.Nullable;

/**
 * One operation's way to a number for each node, which follows from immutable files and which readers fill in as they
 * learn it. That turns a search by id into an array read. Nodes of the overlay have no such place.
 */
final class NodeNotes {
    static final long NONE = 0;

    private final TableReader nodes;
    private final Function<SharedFile, Derivation<AtomicLongArray>> notesOfFile;
    private final @Nullable Pin<?>[] byFile;

    NodeNotes(TableReader nodes, Function<SharedFile, Derivation<AtomicLongArray>> notesOfFile) {
        this.nodes = nodes;
        this.notesOfFile = notesOfFile;
        this.byFile = new Pin<?>[nodes.table().files.length];
    }

    long get(int file, int offset) {
        return file == byFile.length ? NONE : notes(file).getOpaque(offset);
    }

    void set(int file, int offset, long note) {
        if (file < byFile.length) {
            notes(file).setOpaque(offset, note);
        }
    }

    private AtomicLongArray notes(int file) {
        Pin<?> pin = byFile[file];
        if (pin == null) {
            Table table = nodes.table();
            pin = table.dataFiles.cache().pin(notesOfFile.apply(table.files[file]), nodes.blocking);
            byFile[file] = pin;
        }
        return (AtomicLongArray) pin.get();
    }
}
