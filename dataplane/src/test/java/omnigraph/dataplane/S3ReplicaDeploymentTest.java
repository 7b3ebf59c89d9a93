package omnigraph.dataplane;

import omnigraph.storage.Root;
import omnigraph.storage.cloud.TestStore;

class S3ReplicaDeploymentTest extends ReplicaDeploymentContract {
    private final Root root = TestStore.S3.freshRoot();

    @Override
    Root root() {
        return root;
    }
}
