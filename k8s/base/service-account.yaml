# Only an identity for the cloud. The pods never call Kubernetes.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: omnigraph
automountServiceAccountToken: false
