# Use it through an overlay, which names the store. See docs/deployment.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - service-account.yaml
  - deployment.yaml
  - service.yaml
  - ingress.yaml
  - autoscaler.yaml
  - disruption-budget.yaml
  - apply-job.yaml
  - ../../conf/cluster
configMapGenerator:
  - name: omnigraph-settings
    literals:
      - LOG_FORMAT=json
      # 12 GiB. The rest of the cache volume is for native libraries, files in use, and loads as they arrive.
      - OMNIGRAPH_DISK_CACHE_BYTES=12884901888
