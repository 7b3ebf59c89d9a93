# Replace the image, bucket, region and role with yours.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../base]
images:
  - {name: omnigraph, newName: registry.example.com/omnigraph, newTag: latest}
configMapGenerator:
  - name: omnigraph-settings
    behavior: merge
    literals:
      - OMNIGRAPH_CLUSTER=s3://example-bucket/fleet
      - AWS_REGION=us-east-1
patches:
  - patch: |-
      apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: omnigraph
        annotations:
          eks.amazonaws.com/role-arn: arn:aws:iam::111122223333:role/omnigraph
