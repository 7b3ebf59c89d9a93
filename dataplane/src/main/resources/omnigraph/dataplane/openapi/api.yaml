# OpenApiDocument joins api.yaml, schemas.yaml and paths.yaml into one YAML text, and explains the !tags.
openapi: 3.1.0
info:
  title: OmniGraph
  description: >-
    A versioned graph database. An unknown JSON key or query parameter is refused.
    A body that fails after its first chunk resets the connection. A server in open mode needs no token.
security: [{bearer: []}]
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer, description: A static token or a JWT of the configured issuer.}
    signature: {type: apiKey, in: query, name: signature, description: The HMAC of a signed Blob URL.}
  parameters:
    graph: {name: graph, in: path, required: true, schema: &text {type: string}}
    commit: {name: commit, in: path, required: true, schema: *text}
    name: {name: name, in: path, required: true, schema: *text, description: A slash in it is written %2F.}
    id: {name: id, in: path, required: true, schema: *text}
    contract: {name: Omnigraph-Http-Api, in: header, schema: *text, description: Any value but this document's version is 400.}
    ifActor: {name: Omnigraph-If-Actor, in: header, schema: *text, description: 412 unless the token is this actor's.}
    minCommit: {name: Omnigraph-Min-Commit, in: header, schema: *text, description: A read sees this commit even under --max-staleness.}
    ifCommit: {name: Omnigraph-If-Graph-Commit, in: header, required: true, schema: *text, description: 412 unless the branch is at this commit.}
    key: {name: Idempotency-Key, in: header, schema: *text, description: Makes the write safe to repeat.}
    lastEvent: {name: Last-Event-ID, in: header, schema: *text, description: A live feed goes on after this event.}
    ifMatch: {name: If-Match, in: header, schema: *text, description: 'Strong ETags, or * for any value.'}
    ifNoneMatch: {name: If-None-Match, in: header, schema: *text, description: 'A write takes only *, for a null cell.'}
    ifRange: {name: If-Range, in: header, schema: *text}
    range: {name: Range, in: header, schema: *text, description: One range of bytes.}
    branch: {name: branch, in: query, schema: &main {type: string, default: main}}
    snapshot: {name: snapshot, in: query, schema: *text, description: 'A commit id, in place of branch.'}
    targetBranch: {name: target_branch, in: query, schema: *text}
    source: {name: source, in: query, required: true, schema: *text}
    target: {name: target, in: query, schema: *main}
    from: {name: from, in: query, required: true, schema: *text, description: A branch or a commit id.}
    to: {name: to, in: query, required: true, schema: *text, description: A branch or a commit id.}
    detailed: {name: detailed, in: query, schema: &flag {type: boolean}}
    onlyGraph: {name: graph, in: query, schema: *text, description: 'Every call is about this graph, and need not name it.'}
    readOnly: {name: read_only, in: query, schema: *flag, description: Offer no tool that writes.}
    listing: {name: listing, in: query, schema: {enum: [history, unpublished, unattached], default: history}}
    commitLimit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000}}
    page: {name: page_token, in: query, schema: *text}
    base: {name: from, in: query, schema: *text, description: Creates a missing branch from this one.}
    mode: {name: mode, in: query, schema: &mode {enum: [append, insert, merge, replace, upsert, overwrite], default: merge}}
    rowType: {name: type, in: query, required: true, schema: *text, description: 'NAME, node:NAME or edge:NAME.'}
    rows: {name: rows, in: query, schema: {type: integer, minimum: 0}, description: The load fails unless it has exactly so many.}
    delimiter: {name: delimiter, in: query, schema: *text, description: One character or the word tab.}
    columns: {name: columns, in: query, schema: *text, description: Names with commas between.}
    header: {name: header, in: query, schema: *flag, description: By default true unless columns is given.}
    kinds: {name: kind, in: query, schema: &kinds {type: array, items: &kind {enum: [node, edge]}}}
    types: {name: type, in: query, schema: &texts {type: array, items: *text}}
    ops: {name: op, in: query, schema: &ops {type: array, items: &op {enum: [insert, update, delete]}}}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 8192}}
    allPages: {name: all_pages, in: query, schema: *flag, description: 'Streams every page that follows too, as one body.'}
    blobs: {name: blobs, in: query, schema: {enum: [inline, describe], default: inline}}
    set: {name: set, in: query, schema: *texts, description: 'Settings as NAME=VALUE, which are checked and ignored.'}
    start: {name: start, in: query, schema: {type: string, default: now}, description: 'now, beginning or after:COMMIT.'}
    cursor: {name: cursor, in: query, schema: *text, description: 'Give at most one of start, cursor and page_token.'}
    crossSchema: {name: cross_schema, in: query, schema: *flag}
    entity: {name: entity, in: query, required: true, schema: *kind}
    entityType: {name: type, in: query, required: true, schema: *text}
    entityId: {name: id, in: query, required: true, schema: *text}
    property: {name: property, in: query, required: true, schema: *text}
    expiresIn: {name: expires_in, in: query, schema: {type: integer, minimum: 1, default: 900}, description: Seconds.}
    signedCommit: {name: snapshot, in: query, required: true, schema: *text}
    signer: {name: actor, in: query, schema: *text}
    expires: {name: expires, in: query, required: true, schema: &int {type: integer}, description: Seconds since 1970.}
  responses:
    Error:
      description: The request was refused or failed. The disposition says what it left behind, and what to do.
      content: &error {application/json: {schema: !ref Error}}
    Error400: {description: 'The request, its query or its data is not valid, or breaks a constraint.', content: *error}
    Error401: {description: The credential is missing or not valid., headers: {WWW-Authenticate: {required: true, schema: *text}}, content: *error}
    Error403: {description: The policy does not allow it., content: *error}
    Error404: {description: 'What it names does not exist, or is hidden from the caller.', content: *error}
    Error405: {description: The path takes other methods., headers: {Allow: {required: true, schema: *text}}, content: *error}
    Error408: {description: 'The body came too slowly, or the query ran too long.', content: *error}
    Error409: {description: It conflicts with the graph or with another write., content: *error}
    Error410: {description: A cleanup has removed the commit., content: *error}
    Error412: {description: 'The actor, head or ETag is not the one that was required.', headers: {ETag: {schema: *text, description: For a Blob.}}, content: *error}
    Error413: {description: 'It is past a limit, which the error names.', content: *error}
    Error415: {description: The body has another media type or an encoding., content: *error}
    Error416: {description: The range holds none of the bytes., headers: {Content-Range: {required: true, schema: *text}}, content: *error}
    Error424: {description: An external source could not be read., content: *error}
    Error429: {description: 'The server, or this actor''s share of it, is full.', headers: &retry {Retry-After: {required: true, schema: *int, description: Seconds.}}, content: *error}
    Error500: {description: 'The server failed. If the effects are unknown, a write may have been committed.', content: *error}
    Error503: {description: The graph or the issuer of tokens is unavailable for now., headers: *retry, content: *error}
    Error507: {description: The disk is full., content: *error}
    Blob:
      description: The value, or with 206 a range of it. HEAD gives only the headers.
      headers:
        ETag: {required: true, schema: *text}
        Omnigraph-Snapshot-Id: {required: true, schema: *text, description: The commit that was read.}
        Repr-Digest: {required: true, schema: *text, description: The SHA-256 of the whole value.}
        Accept-Ranges: {required: true, schema: *text}
        Cache-Control: {required: true, schema: *text}
        Content-Range: {schema: *text}
        Content-Disposition: {schema: *text, description: For a media type that a browser could run.}
      content: {'*/*': {}}
