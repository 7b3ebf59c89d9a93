package omnigraph.storage.cloud;

import omnigraph.storage.Root;
import omnigraph.storage.store.ObjectStore;
import omnigraph.storage.store.ObjectStoreContract;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

@Timeout(180)
abstract class CloudStoreContract extends ObjectStoreContract {
    final TestStore server;
    Root.Cloud root;

    CloudStoreContract(TestStore server) {
        this.server = server;
    }

    @BeforeEach
    void chooseRoot() {
        root = server.freshRoot();
    }

    @Override
    protected ObjectStore open() {
        return root.objects();
    }
}
