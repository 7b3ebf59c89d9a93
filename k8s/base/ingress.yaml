# The annotations are ingress-nginx's. Any other controller needs the same: see docs/deployment.md.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: omnigraph
  annotations:
    nginx.ingress.kubernetes.io/proxy-http-version: "1.1"
    nginx.ingress.kubernetes.io/proxy-buffering: "off"
    nginx.ingress.kubernetes.io/proxy-request-buffering: "off"
    nginx.ingress.kubernetes.io/proxy-body-size: "0"
    nginx.ingress.kubernetes.io/proxy-send-timeout: "75"
    nginx.ingress.kubernetes.io/proxy-read-timeout: "3600"
    # nginx would repeat a PUT or DELETE that it had sent.
    nginx.ingress.kubernetes.io/proxy-next-upstream: "off"
    # Its access log has query strings, and that of a signed URL is a credential.
    nginx.ingress.kubernetes.io/enable-access-log: "false"
    nginx.ingress.kubernetes.io/default-backend: omnigraph-alive
spec:
  ingressClassName: nginx
  tls:
    - {hosts: [graphs.example.com], secretName: omnigraph-tls}
  rules:
    - host: graphs.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: omnigraph, port: {name: http}}
