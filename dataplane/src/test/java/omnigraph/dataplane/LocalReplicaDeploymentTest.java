package omnigraph.dataplane;

import java.time.Duration;

class LocalReplicaDeploymentTest extends ReplicaDeploymentContract {
    @Override
    Duration bound() {
        return Duration.ofMillis(500);
    }
}
