version: 1
groups:
  operators: [default]
rules:
  - id: list
    allow: {actors: {group: operators}, actions: [graph_list]}
  - id: deploy
    allow: {actors: {group: operators}, actions: [config_manage]}
