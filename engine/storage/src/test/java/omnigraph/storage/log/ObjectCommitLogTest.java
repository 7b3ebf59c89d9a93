package omnigraph.storage.log;

import java.nio.file.Path;
import omnigraph.storage.store.ObjectStore;
import org.junit.jupiter.api.io.TempDir;

class ObjectCommitLogTest extends CommitLogContract {
    @TempDir
    Path root;

    @Override
    CommitLog open() {
        return CommitLog.on(ObjectStore.local(root));
    }
}
