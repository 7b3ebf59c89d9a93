package omnigraph.storage.cache;

import java.io.IOException;
import java.nio.file.Path;
import omnigraph.storage.store.ObjectStore;
import omnigraph.storage.store.ObjectStoreContract;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

class CachedStoreTest extends ObjectStoreContract {
    @TempDir
    Path root;

    private DiskCache cache;

    @BeforeEach
    void openCache(@TempDir Path folder) {
        cache = DiskCache.open(folder, 2 << 20);
    }

    @AfterEach
    void closeCache() throws IOException {
        cache.close();
    }

    @Override
    protected ObjectStore open() {
        return cache.over(ObjectStore.local(root), "remote");
    }
}
