paths:
  /healthz:
    get: &health {summary: Check that the process is alive, security: [], responses: !answers Health}
    head: *health
  /readyz:
    get: &ready {summary: Check that the server takes requests, security: [], responses: !answers {'200': !json Readiness, '503': !json Readiness}}
    head: *ready
  /openapi.json:
    get: {summary: Get this document, security: [], responses: !answers {'200': {description: OpenAPI 3.1, content: {application/json: {schema: {type: object}}}}}}
  /.well-known/oauth-protected-resource:
    get:
      summary: Find the issuer of tokens
      description: 404 without an issuer. Also served with the path of the configured resource after it.
      security: []
      responses: !answers ProtectedResource

  /graphs:
    parameters: &server !params [contract, ifActor]
    get: {summary: List all graphs, responses: !answers Graphs}
  /graphs/discovery:
    parameters: *server
    get: {summary: List the graphs on which the caller has a grant, responses: !answers Discovery}
  /cluster/plan:
    parameters: *server
    post: {summary: Plan a deployment to a served cluster, requestBody: !body PlanRequest, responses: !answers Plan}
  /cluster/deployments:
    parameters: *server
    get: {summary: Get the status of a served cluster, responses: !answers ClusterStatus}
    post:
      summary: Deploy to a served cluster
      description: 202 while it runs, and 200 once it has ended.
      requestBody: !body DeploymentRequest
      responses: !answers {'200': !json DeploymentProgress, '202': !json DeploymentProgress}
  /cluster/deployments/{id}:
    parameters: !params [id, contract, ifActor]
    get: {summary: Look up a deployment, responses: !answers DeploymentProgress}

  /graphs/{graph}/query:
    parameters: &graph !params [graph, contract, ifActor, minCommit]
    post: {summary: Run a read query, requestBody: !body ReadRequest, responses: !answers Rows}
  /graphs/{graph}/mutate:
    parameters: *graph
    post: &mutate {summary: Run a mutation, parameters: &write !params [key], requestBody: !body ChangeRequest, responses: !answers ChangeReceipt}
  /graphs/{graph}/mutate/if-graph-commit:
    parameters: &conditional !params [graph, contract, ifActor, ifCommit]
    post: *mutate
  /graphs/{graph}/transaction:
    parameters: *graph
    post: &transact {summary: Run mutations as one commit, parameters: *write, requestBody: !body TransactionRequest, responses: !answers TransactionReceipt}
  /graphs/{graph}/transaction/if-graph-commit: {parameters: *conditional, post: *transact}
  /graphs/{graph}/queries:
    parameters: *graph
    get: {summary: List the stored queries, responses: !answers StoredQueries}
  /graphs/{graph}/queries/{name}:
    parameters: &named !params [graph, name, contract, ifActor]
    post: &invoke {summary: Run a stored query, parameters: *write, requestBody: !json Invocation, responses: !answers InvocationResult}
  /graphs/{graph}/queries/{name}/if-graph-commit:
    parameters: !params [graph, name, contract, ifActor, ifCommit]
    post: {<<: *invoke, summary: Run a stored mutation, responses: !answers ChangeReceipt}
  /graphs/{graph}/schema:
    parameters: *graph
    get: {summary: Get the schema, parameters: !params [branch], responses: !answers Schema}
  /graphs/{graph}/access:
    parameters: *graph
    get: {summary: List what the caller may do, parameters: !params [branch, targetBranch], responses: !answers Access}

  /graphs/{graph}/load:
    parameters: *graph
    post: {summary: Load JSON lines from a string, parameters: *write, requestBody: !body LoadRequest, responses: !answers LoadReceipt}
  /graphs/{graph}/load/ndjson:
    parameters: *graph
    post: &lines
      summary: Load a stream of JSON lines
      parameters: !params [branch, base, mode, key]
      requestBody: {required: true, content: {application/x-ndjson: &stream {schema: *text}, application/jsonl: *stream}}
      responses: !answers LoadReceipt
  /graphs/{graph}/load/ndjson/if-graph-commit: {parameters: *conditional, post: *lines}
  /graphs/{graph}/load/csv:
    parameters: *graph
    post: &csv
      summary: Load a stream of CSV
      parameters: !params [rowType, delimiter, columns, header, branch, base, mode, key]
      requestBody: {required: true, content: {text/csv: *stream, text/tab-separated-values: *stream}}
      responses: !answers LoadReceipt
  /graphs/{graph}/load/csv/if-graph-commit: {parameters: *conditional, post: *csv}
  /graphs/{graph}/export:
    parameters: *graph
    post:
      summary: Export a branch
      requestBody: !json ExportRequest
      responses: !answers {'200': {description: 'A line for each entity, as a load takes it.', content: {application/x-ndjson: *stream}}}

  /graphs/{graph}/branches:
    parameters: *graph
    get: {summary: List the branches, parameters: !params [detailed], responses: !answers Branches}
    post: {summary: Create a branch, parameters: *write, requestBody: !body NewBranch, responses: !answers BranchReceipt}
  /graphs/{graph}/branches/{name}:
    parameters: *named
    delete: {summary: Delete a branch, parameters: *write, responses: !answers BranchReceipt}
  /graphs/{graph}/branches/merge:
    parameters: *graph
    post: &merge {summary: Merge a branch, parameters: *write, requestBody: !body MergeRequest, responses: !answers MergeReceipt}
  /graphs/{graph}/branches/merge/if-graph-commit: {parameters: *conditional, post: *merge}
  /graphs/{graph}/branches/merge-base:
    parameters: *graph
    get: {summary: Find the merge base, parameters: !params [source, target], responses: !answers MergeBase}
  /graphs/{graph}/commits:
    parameters: *graph
    get: {summary: List commits, parameters: !params [branch, listing, commitLimit, page], responses: !answers Commits}
  /graphs/{graph}/commits/{commit}:
    parameters: &commit !params [graph, commit, contract, ifActor]
    get: {summary: Get a commit, responses: !answers Commit}
    delete: {summary: Drop a commit that is not published, parameters: *write, responses: !answers {'204': {description: Dropped.}}}
  /graphs/{graph}/commits/{commit}/publish:
    parameters: *commit
    post: {summary: Publish a commit, parameters: *write, responses: !answers Commit}
  /graphs/{graph}/commits/{commit}/revert:
    parameters: *commit
    post: &revert {summary: Undo a commit, parameters: *write, requestBody: !json RevertRequest, responses: !answers RevertReceipt}
  /graphs/{graph}/commits/{commit}/revert/if-graph-commit: {parameters: !params [graph, commit, contract, ifActor, ifCommit], post: *revert}

  /graphs/{graph}/diff:
    parameters: *graph
    get: {summary: Compare two branches or commits, parameters: !params [from, to, kinds, types, ops, limit, page, blobs], responses: !answers Diff}
  /graphs/{graph}/branches/diff:
    parameters: *graph
    get: {summary: Compare a branch with its merge base, parameters: !params [source, target, kinds, types, ops, limit, page, blobs], responses: !answers Diff}
  /graphs/{graph}/commits/{commit}/changes:
    parameters: *commit
    get: {summary: Compare a commit with its first parent, parameters: !params [kinds, types, ops, limit, page, blobs, set], responses: !answers CommitChanges}
  /graphs/{graph}/changes:
    parameters: *graph
    get:
      summary: Poll or follow the change feed
      parameters: !params [branch, start, cursor, crossSchema, kinds, types, ops, limit, page, blobs, set, lastEvent]
      responses: !answers
        '200':
          description: A page, or Server-Sent Events if Accept names them. The data of each event is a FeedEvent.
          content: {application/json: {schema: !ref Feed}, text/event-stream: {schema: *text, x-event-data: !ref FeedEvent}}
  /graphs/{graph}/changes/baseline:
    parameters: *graph
    post:
      summary: Export a commit with the cursor that follows it
      requestBody: !json BaselineRequest
      responses: !answers
        '200':
          description: 'An export, and last the line {"baseline": {"snapshot_commit_id": ..., "resume_cursor": ...}}.'
          content: {application/x-ndjson: *stream}

  /graphs/{graph}/blob:
    parameters: &cell !params [graph, entity, entityType, entityId, property, branch, contract, ifActor]
    get: &download
      summary: Read a Blob
      parameters: !params [snapshot, range, ifRange, ifMatch, ifNoneMatch]
      responses: !answers
        '200': &blob {$ref: '#/components/responses/Blob'}
        '206': *blob
        '302': {description: The cell holds an external reference., headers: {Location: {required: true, schema: *text}}}
        '304': {description: If-None-Match has the ETag.}
    head: *download
    put:
      summary: Store a Blob and its media type
      parameters: &guarded !params [ifMatch, ifNoneMatch, key]
      requestBody: {content: {'*/*': {}}}
      responses: !answers {'200': {description: Stored., headers: {ETag: {required: true, schema: *text}}, content: {application/json: {schema: !ref BlobReceipt}}}}
    delete: {summary: Set a Blob to null, parameters: *guarded, responses: !answers BlobReceipt}
  /graphs/{graph}/blob/sign:
    parameters: *cell
    post: {summary: Sign a URL for a Blob, parameters: !params [snapshot, expiresIn], responses: !answers SignedUrl}
  /graphs/{graph}/blob/signed:
    parameters: *cell
    get: &signed
      <<: *download
      summary: Read a Blob by the URL that was signed
      security: [{signature: []}]
      parameters: !params [signedCommit, signer, expires, range, ifRange, ifMatch, ifNoneMatch]
    head: *signed

  /graphs/{graph}/snapshot:
    parameters: *graph
    get: {summary: Describe a branch's tables, parameters: !params [branch], responses: !answers Snapshot}
  /graphs/{graph}/operations/optimize:
    parameters: *graph
    post:
      summary: Start to optimize
      description: 202 while it runs, and 200 once it has ended.
      requestBody: !body OptimizeRequest
      responses: &progress !answers {'200': !json OperationLookup, '202': !json OperationLookup}
  /graphs/{graph}/operations/{id}:
    parameters: &operation !params [graph, id, contract, ifActor]
    get: {summary: Look up an operation, responses: !answers OperationLookup}
  /graphs/{graph}/operations/{id}/cancel:
    parameters: *operation
    post: {summary: Cancel an operation, responses: *progress}
