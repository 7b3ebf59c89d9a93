apiVersion: v1
kind: Service
metadata:
  name: omnigraph
spec:
  selector: {app.kubernetes.io/name: omnigraph, app.kubernetes.io/component: server}
  ports:
    - {name: http, port: 80, targetPort: http}
---
# For when no replica is ready, as in an outage of the store. Each can still serve what needs no store.
apiVersion: v1
kind: Service
metadata:
  name: omnigraph-alive
spec:
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/name: omnigraph, app.kubernetes.io/component: server}
  ports:
    - {name: http, port: 80, targetPort: http}
