# Gives this folder to the apply Job in k8s/. List every file that cluster.yaml names.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
configMapGenerator:
  - name: omnigraph-cluster
    files: [cluster.yaml, cluster.policy.yaml, routes.pg, routes.policy.yaml]
  - name: omnigraph-queries
    files: [queries/stops.gq]
