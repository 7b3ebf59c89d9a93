# Replace the image, account, container and the identity's client id with yours.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../base]
images:
  - {name: omnigraph, newName: registry.example.com/omnigraph, newTag: latest}
configMapGenerator:
  - name: omnigraph-settings
    behavior: merge
    literals:
      - OMNIGRAPH_CLUSTER=az://example-container/fleet
      - AZURE_STORAGE_ACCOUNT_NAME=exampleaccount
labels:
  - pairs: {azure.workload.identity/use: "true"}
    includeTemplates: true
patches:
  - patch: |-
      apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: omnigraph
        annotations:
          azure.workload.identity/client-id: 00000000-0000-0000-0000-000000000000
