version: 1
groups:
  everyone: [default]
rules:
  - id: use
    allow: {actors: {group: everyone}, actions: [invoke_query, read, change, schema_apply]}
