apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: omnigraph
spec:
  maxUnavailable: 1
  # An outage of the store must not keep nodes from being drained.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: omnigraph, app.kubernetes.io/component: server}
