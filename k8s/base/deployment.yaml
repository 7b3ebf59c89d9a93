apiVersion: apps/v1
kind: Deployment
metadata:
  name: omnigraph
spec:
  # The autoscaler owns the number of replicas.
  selector:
    matchLabels: &server {app.kubernetes.io/name: omnigraph, app.kubernetes.io/component: server}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  minReadySeconds: 5
  template:
    metadata:
      labels: *server
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9464"
        prometheus.io/path: /metrics
    spec:
      serviceAccountName: omnigraph
      # Else each Service would add variables that start with OMNIGRAPH_.
      enableServiceLinks: false
      # More than shutdown_grace_seconds, after which the server still closes its graphs.
      terminationGracePeriodSeconds: 45
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - {topologyKey: topology.kubernetes.io/zone, maxSkew: 1, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: *server}}
        - {topologyKey: kubernetes.io/hostname, maxSkew: 1, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: *server}}
      containers:
        - name: server
          image: omnigraph
          args: [serve, --metrics-bind, "0.0.0.0:9464"]
          envFrom:
            - configMapRef: {name: omnigraph-settings}
          env:
            - name: OMNIGRAPH_SERVER_BEARER_TOKENS_JSON
              valueFrom:
                secretKeyRef: {name: omnigraph, key: tokens.json}
            - name: OMNIGRAPH_SERVER_URL_SIGNING_KEYS
              valueFrom:
                secretKeyRef: {name: omnigraph, key: url-signing-keys}
          ports:
            - {name: http, containerPort: 8080}
            - {name: metrics, containerPort: 9464}
          # The server listens before it opens its graphs, so however long that takes, it is not restarted.
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 1
            timeoutSeconds: 3
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
            timeoutSeconds: 3
            failureThreshold: 2
          # Never /readyz: a restart does not mend the store, and it empties the caches in memory.
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests: {cpu: "2", memory: 4Gi, ephemeral-storage: 21Gi}
            limits: {memory: 4Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: cache, mountPath: /var/cache/omnigraph}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: cache, emptyDir: {sizeLimit: 20Gi}}
        - {name: tmp, emptyDir: {sizeLimit: 1Gi}}
