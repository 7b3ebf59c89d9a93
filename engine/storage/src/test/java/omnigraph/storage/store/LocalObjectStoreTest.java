package omnigraph.storage.store;

import static omnigraph.storage.Faults.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import omnigraph.compiler.error.ErrorCode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalObjectStoreTest extends ObjectStoreContract {
    @TempDir
    Path folder;

    @Override
    protected ObjectStore open() {
        return ObjectStore.local(folder.resolve("not/yet/there"));
    }

    @Test
    void aFailedWriteNamesItsPlaceAndLeavesNothing() {
        open().putIfAbsent("file", new byte[1]);

        assertFails(ErrorCode.STORAGE_FAILED, () -> open().putIfAbsent("file/below", new byte[1]))
                .withMessageContaining("file/below");
        assertThat(folder.resolve("not/yet/there/.staging")).isEmptyDirectory();
    }

    @Test
    void anObjectIsItsOwnLocalFile() {
        open().putIfAbsent("k", new byte[] {7});

        assertThat(open().localFile("k").path()).hasBinaryContent(new byte[] {7});
        assertFails(ErrorCode.CORRUPT, () -> open().localFile("absent"));
    }
}
