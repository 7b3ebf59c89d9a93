# Whatever no rule allows is denied. The token in OMNIGRAPH_SERVER_BEARER_TOKEN acts as `default`.
version: 1
groups:
  editors: [default]
rules:
  - id: editors-read-and-write
    allow:
      actors: { group: editors }
      actions: [read, change]
      branch_scope: any
