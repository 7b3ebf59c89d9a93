package omnigraph.dataplane;

import omnigraph.storage.Root;
import omnigraph.storage.cloud.TestStore;

class AzureReplicaDeploymentTest extends ReplicaDeploymentContract {
    private final Root root = TestStore.AZURE.freshRoot();

    @Override
    Root root() {
        return root;
    }
}
