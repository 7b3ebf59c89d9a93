package omnigraph.dataplane;

class LocalReplicaDeploymentTest extends ReplicaDeploymentContract {}
