package omnigraph.storage.lance;

import java.nio.file.Path;
import omnigraph.compiler.catalog.EntityType;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

class LocalTableStoreTest extends TableStoreContract {
    private Path root;

    @BeforeEach
    void chooseAnAwkwardRoot(@TempDir Path folder) {
        root = folder.resolve("my graph #1 100%25?[x]~.omni");
    }

    @Override
    TableStore open() {
        return TableStore.local(root);
    }

    @Override
    String uri(EntityType type) {
        return root.resolve("tables/" + type.id()).toString();
    }
}
