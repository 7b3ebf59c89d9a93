package omnigraph.storage.blob;

import java.nio.ByteBuffer;
import omnigraph.storage.store.MappedFile;
import omnigraph.storage.store.ObjectReader;
import omnigraph.storage.store.Resident;
import org.jspecify.annotations.Nullable;

/** Reads an object that is a local file, to which it holds a reference. */
record MappedObject(MappedFile file) implements ObjectReader {

    @Override
    public boolean read(long position, ByteBuffer target) {
        file.read(position, target);
        return true;
    }

    @Override
    public @Nullable Resident resident(long position, int length) {
        return file.resident(position, length);
    }

    @Override
    public void close() {
        file.release();
    }
}
