version: 1
metadata: {name: fleet}
graphs:
  routes:
    schema: routes.pg
    queries: queries/
policies:
  routes: {file: routes.policy.yaml, applies_to: [routes]}
  operators: {file: cluster.policy.yaml, applies_to: [cluster]}
