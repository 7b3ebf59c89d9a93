apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: omnigraph
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: omnigraph}
  minReplicas: 3
  maxReplicas: 12
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
  behavior:
    # Slowly, because a replica's caches go with it.
    scaleDown:
      stabilizationWindowSeconds: 600
      policies:
        - {type: Pods, value: 1, periodSeconds: 120}
