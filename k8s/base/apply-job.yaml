# Makes the store match conf/cluster. Running replicas follow it with no restart.
apiVersion: batch/v1
kind: Job
metadata:
  name: omnigraph-apply
spec:
  # Enough tries to outlast the lock of one that was killed.
  backoffLimit: 5
  ttlSecondsAfterFinished: 600
  template:
    metadata:
      labels: {app.kubernetes.io/name: omnigraph, app.kubernetes.io/component: apply}
    spec:
      restartPolicy: Never
      serviceAccountName: omnigraph
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      initContainers:
        # The files of a mounted ConfigMap are symbolic links, which a cluster's folder may not hold.
        - name: copy-files
          image: omnigraph
          command:
            - sh
            - -ec
            - mkdir -p /config/queries; cp -L /sources/cluster/* /config; cp -L /sources/queries/* /config/queries
          securityContext: &confined
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: cluster, mountPath: /sources/cluster}
            - {name: queries, mountPath: /sources/queries}
            - {name: config, mountPath: /config}
      containers:
        - name: apply
          image: omnigraph
          args: [cluster, apply, --config, /config, --target, $(OMNIGRAPH_CLUSTER), --as, kubernetes, --json]
          envFrom:
            - configMapRef: {name: omnigraph-settings}
          resources:
            requests: {cpu: 500m, memory: 2Gi}
            limits: {memory: 2Gi}
          securityContext: *confined
          volumeMounts:
            - {name: config, mountPath: /config, readOnly: true}
            - {name: cache, mountPath: /var/cache/omnigraph}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: cluster, configMap: {name: omnigraph-cluster}}
        - {name: queries, configMap: {name: omnigraph-queries}}
        - {name: config, emptyDir: {}}
        - {name: cache, emptyDir: {sizeLimit: 20Gi}}
        - {name: tmp, emptyDir: {sizeLimit: 1Gi}}
