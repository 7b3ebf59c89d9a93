paths:
  /healthz:
    get: &health {operationId: health, summary: Check that the process is alive, security: [], responses: !answers Health}
    head: *health
  /readyz:
    get: &ready {operationId: readiness, summary: Check that the server takes requests, security: [], responses: !answers {'200': !json Readiness, '503': !json Readiness}}
    head: *ready
  /openapi.json:
    get: {operationId: getOpenApi, summary: Get this document, security: [], responses: !answers {'200': {description: OpenAPI 3.1, content: {application/json: {schema: {type: object}}}}}}
  /.well-known/oauth-protected-resource:
    get:
      operationId: getProtectedResource
      errors: [404]
      summary: Find the issuer of tokens
      description: 404 without an issuer. Also served with the path of the configured resource after it.
      security: []
      responses: !answers ProtectedResource

  /graphs:
    parameters: &server !params [contract, ifActor]
    get: {operationId: listGraphs, summary: List all graphs, responses: !answers Graphs}
  /graphs/discovery:
    parameters: *server
    get: {operationId: discoverGraphs, summary: List the graphs on which the caller has a grant, responses: !answers Discovery}
  /mcp:
    parameters: *server
    post:
      operationId: sendMcpMessage
      summary: Send one message of the Model Context Protocol
      description: A tool's refusal is a 200. A body that is no JSON-RPC message gets 400 with a JSON-RPC error.
      parameters: !params [onlyGraph, readOnly, minCommit]
      requestBody: !body McpMessage
      responses: !answers
        '200': !json McpMessage
        '202': {description: A notification was taken.}
        '400': {description: The request is not valid., content: {application/json: {schema: {anyOf: [!ref Error, !ref McpMessage]}}}}
  /cluster/plan:
    parameters: *server
    post: {operationId: planDeployment, summary: Plan a deployment to a served cluster, requestBody: !body PlanRequest, responses: !answers Plan}
  /cluster/deployments:
    parameters: *server
    get: {operationId: getClusterStatus, summary: Get the status of a served cluster, responses: !answers ClusterStatus}
    post:
      operationId: deploy
      errors: [409]
      summary: Deploy to a served cluster
      description: 202 while it runs, and 200 once it has ended.
      requestBody: !body DeploymentRequest
      responses: !answers {'200': !json DeploymentProgress, '202': !json DeploymentProgress}
  /cluster/deployments/{id}:
    parameters: !params [id, contract, ifActor]
    get: {operationId: getDeployment, summary: Look up a deployment, responses: !answers DeploymentProgress}

  /graphs/{graph}/query:
    parameters: &graph !params [graph, contract, ifActor, minCommit]
    post:
      operationId: query
      errors: [410]
      summary: Run a read query
      requestBody: !body ReadRequest
      responses: !answers
        '200':
          description: The rows, as an Arrow IPC stream if Accept names that type.
          content: {application/json: {schema: {$ref: '#/components/schemas/Rows'}}, application/vnd.apache.arrow.stream: &arrow {schema: {type: string, format: binary}}}
  /graphs/{graph}/mutate:
    parameters: *graph
    post: &mutate {operationId: mutate, errors: [424], summary: Run a mutation, parameters: &write !params [key], requestBody: !body ChangeRequest, responses: !answers ChangeReceipt}
  /graphs/{graph}/mutate/if-graph-commit:
    parameters: &conditional !params [graph, contract, ifActor, ifCommit]
    post: *mutate
  /graphs/{graph}/transaction:
    parameters: *graph
    post: &transact {operationId: transact, errors: [424], summary: Run mutations as one commit, parameters: *write, requestBody: !body TransactionRequest, responses: !answers TransactionReceipt}
  /graphs/{graph}/transaction/if-graph-commit: {parameters: *conditional, post: *transact}
  /graphs/{graph}/queries:
    parameters: *graph
    get: {operationId: listStoredQueries, summary: List the stored queries, responses: !answers StoredQueries}
  /graphs/{graph}/queries/{name}:
    parameters: &named !params [graph, name, contract, ifActor]
    post: &invoke
      operationId: invokeStoredQuery
      errors: [410, 424]
      summary: Run a stored query
      parameters: *write
      requestBody: !json Invocation
      responses: !answers
        '200':
          description: A mutation's receipt or a read's rows. Those are an Arrow IPC stream if Accept names that type.
          content: {application/json: {schema: {$ref: '#/components/schemas/InvocationResult'}}, application/vnd.apache.arrow.stream: *arrow}
  /graphs/{graph}/queries/{name}/if-graph-commit:
    parameters: !params [graph, name, contract, ifActor, ifCommit]
    post: {<<: *invoke, summary: Run a stored mutation, responses: !answers ChangeReceipt}
  /graphs/{graph}/schema:
    parameters: *graph
    get: {operationId: getSchema, summary: Get the schema, parameters: !params [branch], responses: !answers Schema}
  /graphs/{graph}/schema/plan:
    parameters: *graph
    post: {operationId: planSchema, summary: List the steps to a new schema, requestBody: !body SchemaRequest, responses: !answers Migration}
  /graphs/{graph}/schema/apply:
    parameters: *graph
    post: &migrate {operationId: applySchema, summary: Change a branch's schema, parameters: *write, requestBody: !body SchemaRequest, responses: !answers Migration}
  /graphs/{graph}/schema/apply/if-graph-commit: {parameters: *conditional, post: *migrate}
  /graphs/{graph}/access:
    parameters: *graph
    get: {operationId: getAccess, summary: List what the caller may do, parameters: !params [branch, targetBranch], responses: !answers Access}

  /graphs/{graph}/load:
    parameters: *graph
    post: {operationId: load, errors: [424], summary: Load JSON lines from a string, parameters: *write, requestBody: !body LoadRequest, responses: !answers LoadReceipt}
  /graphs/{graph}/load/ndjson:
    parameters: *graph
    post: &lines
      operationId: loadJsonLines
      errors: [424]
      summary: Load a stream of JSON lines
      parameters: !params [branch, base, mode, key]
      requestBody: {required: true, content: {application/x-ndjson: &stream {schema: *text}, application/jsonl: *stream}}
      responses: !answers LoadReceipt
  /graphs/{graph}/load/ndjson/if-graph-commit: {parameters: *conditional, post: *lines}
  /graphs/{graph}/load/csv:
    parameters: *graph
    post: &csv
      operationId: loadCsv
      errors: [424]
      summary: Load a stream of CSV
      parameters: !params [rowType, delimiter, columns, header, branch, base, mode, key]
      requestBody: {required: true, content: {text/csv: *stream, text/tab-separated-values: *stream}}
      responses: !answers LoadReceipt
  /graphs/{graph}/load/csv/if-graph-commit: {parameters: *conditional, post: *csv}
  /graphs/{graph}/load/arrow:
    parameters: *graph
    post: &batches
      operationId: loadArrow
      errors: [424]
      summary: Load an Arrow IPC stream
      parameters: !params [rowType, rows, branch, base, mode, key]
      requestBody: {required: true, content: {application/vnd.apache.arrow.stream: *arrow}}
      responses: !answers LoadReceipt
  /graphs/{graph}/load/arrow/if-graph-commit: {parameters: *conditional, post: *batches}
  /graphs/{graph}/export:
    parameters: *graph
    post:
      operationId: exportBranch
      summary: Export a branch
      requestBody: !json ExportRequest
      responses: !answers {'200': {description: 'A line for each entity, as a load takes it.', content: {application/x-ndjson: *stream}}}

  /graphs/{graph}/branches:
    parameters: *graph
    get: {operationId: listBranches, summary: List the branches, parameters: !params [detailed], responses: !answers Branches}
    post: {operationId: createBranch, errors: [410], summary: Create a branch, parameters: *write, requestBody: !body NewBranch, responses: !answers BranchReceipt}
  /graphs/{graph}/branches/{name}:
    parameters: *named
    delete: {operationId: deleteBranch, summary: Delete a branch, parameters: *write, responses: !answers BranchReceipt}
  /graphs/{graph}/branches/merge:
    parameters: *graph
    post: &merge {operationId: mergeBranch, errors: [410], summary: Merge a branch, parameters: *write, requestBody: !body MergeRequest, responses: !answers MergeReceipt}
  /graphs/{graph}/branches/merge/if-graph-commit: {parameters: *conditional, post: *merge}
  /graphs/{graph}/branches/merge-base:
    parameters: *graph
    get: {operationId: getMergeBase, errors: [410], summary: Find the merge base, parameters: !params [source, target], responses: !answers MergeBase}
  /graphs/{graph}/commits:
    parameters: *graph
    get: {operationId: listCommits, errors: [410], summary: List commits, parameters: !params [branch, listing, commitLimit, page], responses: !answers Commits}
  /graphs/{graph}/commits/{commit}:
    parameters: &commit !params [graph, commit, contract, ifActor]
    get: {operationId: getCommit, errors: [410], summary: Get a commit, responses: !answers Commit}
    delete: {operationId: dropCommit, summary: Drop a commit that is not published, parameters: *write, responses: !answers {'204': {description: Dropped.}}}
  /graphs/{graph}/commits/{commit}/publish:
    parameters: *commit
    post: {operationId: publishCommit, summary: Publish a commit, parameters: *write, responses: !answers Commit}
  /graphs/{graph}/commits/{commit}/revert:
    parameters: *commit
    post: &revert {operationId: revertCommit, errors: [410], summary: Undo a commit, parameters: *write, requestBody: !json RevertRequest, responses: !answers RevertReceipt}
  /graphs/{graph}/commits/{commit}/revert/if-graph-commit: {parameters: !params [graph, commit, contract, ifActor, ifCommit], post: *revert}

  /graphs/{graph}/diff:
    parameters: *graph
    get: {operationId: diff, errors: [409, 410, 413], summary: Compare two branches or commits, parameters: !params [from, to, kinds, types, ops, limit, page, allPages, blobs], responses: !answers Diff}
  /graphs/{graph}/branches/diff:
    parameters: *graph
    get: {operationId: diffBranch, errors: [409, 410, 413], summary: Compare a branch with its merge base, parameters: !params [source, target, kinds, types, ops, limit, page, allPages, blobs], responses: !answers Diff}
  /graphs/{graph}/commits/{commit}/changes:
    parameters: *commit
    get: {operationId: diffCommit, errors: [409, 410, 413], summary: Compare a commit with its first parent, parameters: !params [kinds, types, ops, limit, page, allPages, blobs, set], responses: !answers CommitChanges}
  /graphs/{graph}/changes:
    parameters: *graph
    get:
      operationId: getChanges
      errors: [409, 410, 413]
      summary: Poll or follow the change feed
      parameters: !params [branch, start, cursor, crossSchema, kinds, types, ops, limit, page, allPages, blobs, set, lastEvent]
      responses: !answers
        '200':
          description: A page, or Server-Sent Events if Accept names them. The data of each event is a FeedEvent.
          content: {application/json: {schema: !ref Feed}, text/event-stream: {schema: *text, x-event-data: !ref FeedEvent}}
  /graphs/{graph}/changes/baseline:
    parameters: *graph
    post:
      operationId: exportBaseline
      summary: Export a commit with the cursor that follows it
      requestBody: !json BaselineRequest
      responses: !answers
        '200':
          description: 'An export, and last the line {"baseline": {"snapshot_commit_id": ..., "resume_cursor": ...}}.'
          content: {application/x-ndjson: *stream}

  /graphs/{graph}/blob:
    parameters: &cell !params [graph, entity, entityType, entityId, property, branch, contract, ifActor]
    get: &download
      operationId: readBlob
      errors: [410, 416]
      summary: Read a Blob
      parameters: !params [snapshot, range, ifRange, ifMatch, ifNoneMatch]
      responses: !answers
        '200': &blob {$ref: '#/components/responses/Blob'}
        '206': *blob
        '302': {description: The cell holds an external reference., headers: {Location: {required: true, schema: *text}}}
        '304': {description: If-None-Match has the ETag.}
    head: *download
    put:
      operationId: putBlob
      summary: Store a Blob and its media type
      parameters: &guarded !params [ifMatch, ifNoneMatch, key]
      requestBody: {content: {'*/*': {}}}
      responses: !answers {'200': {description: Stored., headers: {ETag: {required: true, schema: *text}}, content: {application/json: {schema: !ref BlobReceipt}}}}
    delete: {operationId: clearBlob, summary: Set a Blob to null, parameters: *guarded, responses: !answers BlobReceipt}
  /graphs/{graph}/blob/sign:
    parameters: *cell
    post: {operationId: signBlobUrl, errors: [410], summary: Sign a URL for a Blob, parameters: !params [snapshot, expiresIn], responses: !answers SignedUrl}
  /graphs/{graph}/blob/signed:
    parameters: *cell
    get: &signed
      <<: *download
      operationId: readSignedBlob
      summary: Read a Blob by the URL that was signed
      security: [{signature: []}]
      parameters: !params [signedCommit, signer, expires, range, ifRange, ifMatch, ifNoneMatch]
    head: *signed

  /graphs/{graph}/snapshot:
    parameters: *graph
    get: {operationId: getSnapshot, summary: Describe a branch's tables, parameters: !params [branch], responses: !answers Snapshot}
  /graphs/{graph}/operations/optimize:
    parameters: *graph
    post:
      operationId: optimize
      errors: [409]
      summary: Start to optimize
      description: 202 while it runs, and 200 once it has ended.
      requestBody: !body OptimizeRequest
      responses: &progress !answers {'200': !json OperationLookup, '202': !json OperationLookup}
  /graphs/{graph}/operations/{id}:
    parameters: &operation !params [graph, id, contract, ifActor]
    get: {operationId: getOperation, summary: Look up an operation, responses: !answers OperationLookup}
  /graphs/{graph}/operations/{id}/cancel:
    parameters: *operation
    post: {operationId: cancelOperation, summary: Cancel an operation, responses: *progress}
