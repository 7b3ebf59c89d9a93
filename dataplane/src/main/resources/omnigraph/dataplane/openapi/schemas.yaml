  # Goes on inside `components` of api.yaml. A key that ends in ~ is optional.
  schemas:
    Commit: !object
      graph_commit_id: *text
      graph_branch: {type: [string, 'null'], description: Null for main.}
      graph_manifest_version: *int
      parent_commit_id: &textOrNull {type: [string, 'null']}
      merged_parent_commit_id: *textOrNull
      actor_id: *textOrNull
      created_at: &micros {type: integer, description: Microseconds since 1970.}
      kind: {enum: [published, unpublished, unattached]}
      published: *flag
      root_commit_id~: *text
    Params: {type: object, description: 'Values by parameter name, without the dollar sign.'}
    Settings: {type: object, description: 'Settings for this request, such as query_memory_bytes.'}

    ReadRequest: !object {query: *text, name~: *text, params~: !ref Params, branch~: *main, snapshot~: *text, settings~: !ref Settings}
    Rows: !object
      query_name: *text
      target: {oneOf: [!object {branch: *text}, !object {snapshot: *text}]}
      graph_commit_id: *textOrNull
      page~: !object {from_commit_id: *text, to_commit_id: *text, base_commit_id: *text}
      columns: *texts
      ranking~: !object
        by: {enum: [nearest, bm25, rrf]}
        order: {enum: [ascending, descending]}
        exhaustive: {type: boolean, description: 'False if an approximate vector search ran, which may have missed a closer node.'}
        score_columns: *texts
      rows: {type: array, items: {type: object, description: Cells by column. A null cell is left out.}}
      row_count: *int
    ChangeRequest: !object {query: *text, name~: *text, params~: !ref Params, branch~: *main, settings~: !ref Settings}
    ChangeReceipt: !object
      branch: *text
      query_name: *text
      affected_nodes: *int
      affected_edges: *int
      actor_id~: *text
      commit: &made {oneOf: [!ref Commit, {type: 'null'}], description: Null if no commit was made.}
      outcome~: !ref StatementOutcome
    StatementOutcome: !object
      kind: {enum: [created, deleted, published, dropped, merged, reverted, nothing_to_undo]}
      name~: *text
      from~: *text
      from_commit_id~: *text
      actor_id~: *text
      graph_commit_id~: *text
      reverted_commit_id~: *text
      source~: *text
      target~: *text
      merge~: &merged {enum: [already_up_to_date, fast_forward, merged]}
      branch_deleted~: *flag
      branch_delete_error_details~: !ref Error
    TransactionRequest: !object
      mutations: !list {query~: *text, name~: *text, params~: !ref Params}
      query~: {type: string, description: For the mutations that have none.}
      branch~: *main
      settings~: !ref Settings
      dry_run~: *flag
    TransactionReceipt: !object
      branch: *text
      affected_nodes: *int
      affected_edges: *int
      mutations: !list {query_name: *text, affected_nodes: *int, affected_edges: *int}
      actor_id~: *text
      commit: *made
      dry_run: *flag
    Invocation: !object {params~: !ref Params, branch~: *main, snapshot~: *text, expect_mutation~: *flag}
    InvocationResult: {oneOf: [!ref Rows, !ref ChangeReceipt]}
    StoredQueries: !object
      queries: !list
        name: *text
        tool_name: *text
        description~: *text
        instruction~: *text
        mutation: *flag
        params: !list
          name: *text
          kind: &valueKind {enum: [string, bool, int, bigint, float, date, datetime, blob, vector, list]}
          nullable: *flag
          item_kind~: *valueKind
          vector_dim~: *int

    LoadRequest: !object {data: {type: string, description: JSON lines.}, branch~: *main, from~: *text, mode~: *mode}
    LoadReceipt: !object
      uri~: {type: string, description: Only from /load.}
      branch: *text
      base_branch: *textOrNull
      branch_created: *flag
      mode: *mode
      nodes: &loaded !list {name: *text, entities_loaded: *int}
      edges: *loaded
      total_entities: *int
      actor_id~: *text
      commit: *made
      embedding_generation: {enum: [unsupported, null]}
    ExportRequest: !object {branch~: *main, type_names~: *texts}
    Schema: !object {schema_source: *text}
    SchemaRequest: !object {schema_source: *text, branch~: *main, allow_data_loss~: *flag}
    Migration: !object
      supported: *flag
      steps: !list {entity_kind: *kind, type_name: *text, description: *text, checks_rows: *flag}
      refusals: {type: array, items: !ref Diagnostic}
      warnings: {type: array, items: !ref Diagnostic}
      commit: *made
    Diagnostic: !object {code: *text, expected: *text, position: !object {line: *int, column: *int, byte: *int}, fix~: *text}
    Access: !object {actor_id: *textOrNull, client_id~: *text, graph_id: *text, branch: *text, target_branch: *textOrNull, graph_wide: *texts, actions: *texts}

    Branches: !object
      branches: *texts
      details~: !list {name: *text, head: !ref Commit, updated_at: *micros, from~: *text, from_commit_id~: *text, created_at~: *micros}
    NewBranch: !object {name: *text, from~: *main, from_commit~: *text}
    BranchReceipt: !object {uri: *text, name: *text, from~: *text, from_commit_id~: *text, actor_id~: *text}
    Commits: !object {commits: !list Commit, head_commit_id~: *text, next_page_token~: *text}
    MergeRequest: !object
      <<: &terms {granularity~: {enum: [entity, property], default: entity}, prefer~: {enum: [source, target]}, dry_run~: *flag, as_commit~: *flag}
      source: *text
      target~: *main
      delete_branch~: *flag
      settings~: !ref Settings
    MergeReceipt: !object
      source: *text
      target: *text
      outcome: *merged
      branch_deleted~: *flag
      branch_delete_error_details~: !ref Error
      commit: *made
      actor_id~: *text
      dry_run~: *flag
    MergeBase: !object {source: *text, target: *text, source_commit_id: *text, target_commit_id: *text, merge_base: !ref Commit}
    RevertRequest: !object {<<: *terms, branch~: *main}
    RevertReceipt: !object {reverted_commit_id: *text, branch: *text, outcome: {enum: [reverted, nothing_to_undo]}, commit: *made, actor_id~: *text, dry_run~: *flag}

    Image: !object
      endpoints~: !object {from: *text, to: *text}
      properties: {type: object, description: 'Every property, nulls included.'}
      media_types~: &textMap {type: object, additionalProperties: *text}
    Change: !object {kind: *kind, type: &type !object {id: *text, name: *text}, id: *text, op: *op, before~: !ref Image, after~: !ref Image}
    Cause: !object {graph_commit_id: *text, parent_commit_id~: *text, merged_parent_commit_id~: *text, authored_branch: *text, actor_id~: *text, authored_at: *micros}
    Diff: !object {from_commit_id: *text, to_commit_id: *text, base_commit_id~: *text, changes: !list Change, next_page_token~: *text}
    CommitChanges: !object {cause: !ref Cause, changes: !list Change, next_page_token~: *text}
    Block: !object
      cause: !ref Cause
      schema~: !object {schema_source: *text, renames: !list {kind: *kind, type: *type, property~: *text, from: *text}}
      changes: !list Change
      complete: *flag
    Feed: !object {blocks: !list Block, next_page_token~: *text, cursor~: *text, caught_up~: *flag}
    FeedEvent:
      description: The data of an event named block, caught_up or end.
      oneOf: [!ref Block, !object {cursor: *text}, !object {reason: {enum: [shutdown, branch_deleted, refused]}, refusal~: !ref Error}]
    BaselineRequest: !object {branch~: *main, kind~: *kinds, type~: *texts, op~: *ops}

    BlobReceipt: !object
      selector: !object {entity: *kind, type: *text, id: *text, property: *text}
      branch: *text
      kind: {enum: [managed, 'null']}
      size~: *int
      etag~: *text
      actor_id: *textOrNull
      commit: *made
    SignedUrl: !object {url: {type: string, description: A path and query.}, expires_at: {type: string, format: date-time}, snapshot: *text}

    Snapshot: !object
      graph_branch: *text
      graph_commit_id: *text
      graph_manifest_version: *int
      internal_schema_version: *int
      datasets: !list {entity_kind: *kind, type_name: *text, entity_count: *int, dataset_path: *textOrNull, published_dataset_version: {type: [integer, 'null']}, overlay_changes: *int, search_indexes: !list {type_name: *text, property: *text, kind: {enum: [full-text, vector]}, files: *int, stored_files: *int, bytes: *int}}
    OptimizeRequest: !object {operation_id: {type: string, description: A ULID.}, datasets~: *texts, max_gate_hold_ms~: {type: integer, description: Ignored.}}
    OperationLookup: !object
      lookup: {enum: [found, unknown]}
      in_progress: *flag
      operation~: !object
        operation_id: *text
        graph: *text
        settlement_branch: *text
        request: !object {kind: {const: optimize}, datasets: *texts}
        state: {enum: [running, succeeded, failed, cancelled, unsettled]}
        published_commit~: *text
        reason~: *text
        outcome: !object {datasets: !list {type_key: *text, outcome: {enum: [optimized, unchanged, deferred]}, duration_ms: *int}}

    Health: !object {status: {const: ok}, version: *text, internal_schema_version: *int}
    Readiness: !object
      ready: *flag
      status: {enum: [loading, serving, degraded, blocked, draining]}
      store_reachable: *flag
      state_revision: *int
      served_graph_count: *int
      ready_graph_count: *int
      loading_graph_count: *int
      blocked_graph_count: *int
      shutdown_grace_seconds: *int
    McpMessage: {type: object, required: [jsonrpc], properties: {jsonrpc: {const: '2.0'}}}
    ProtectedResource: !object {resource: *text, authorization_servers: *texts, bearer_methods_supported: *texts}
    Graphs: !object
      graphs: !list
        graph_id: *text
        uri: *text
        state: {enum: [ready, blocked]}
        read_available: *flag
        write_available: *flag
        action: {enum: [none, apply_correction_or_restart]}
        failure~: {enum: [invalid_configuration, invalid_policy, invalid_external_blob_policy, invalid_stored_queries, open_failed]}
    Discovery: !object {visibility: {const: granted}, actor_id: *textOrNull, client_id~: *text, graphs: !list {graph_id: *text, display_name: *text}}
    Deployment: !object
      version: *int
      canonical_root~: *text
      config_digest~: *text
      config_semantics~: {}
      resources:
        type: object
        additionalProperties: !object
          digest~: *text
          applies_to~: *texts
          embedding_provider~: *text
          embedding_profile~: !object {kind~: *text, base_url~: *text, model~: *text, api_key~: *text}
          external_blob_policy~: !object {allow: !list {base: *text, scope: {enum: [server_safe, embedded_only]}}}
      sources: *textMap
    PlanRequest: !object {deployment: !ref Deployment, deployment_id~: *text, allow_data_loss~: *flag}
    DeploymentRequest: !object {deployment: !ref Deployment, deployment_id: {type: string, description: 'LEDGER_ID:NEXT_SEQUENCE:ULID'}, allow_data_loss~: *flag}
    Plan: !object
      ok: *flag
      changes: !list {resource: *text, operation: *text, before_digest~: *text, after_digest~: *text, disposition: *text, migration~: *texts}
      approvals_required: *texts
      diagnostics: !list {code: *text, severity: *text, path: *text, message: *text}
    ClusterStatus: !object
      status: !object {canonical_root: *text, ledger_id: *text, state_revision: *int, result_revision: *int, next_sequence: *int, lock_id: *textOrNull, outstanding_id: *textOrNull}
      active: *flag
      in_progress: *flag
    DeploymentProgress: !object
      deployment: !object
        id: *text
        status: {enum: [outstanding, complete, not_recorded, result_expired, identity_mismatch, different_ledger]}
        result~: !object {id: *text, actor~: *text, input_digest: *text, result_revision: *int, config_digest: *text, graphs: *textMap, converged: *flag}
      active: *flag
      in_progress: *flag

    Error: !object
      error: *text
      code:
        enum: [bad_request, api_contract_mismatch, transaction_failed, unauthorized, forbidden, not_found, method_not_allowed,
          request_timeout, conflict, write_conflict, rebase_exhausted, writer_busy, idempotency_conflict, branch_start_refusal,
          unattached_cannot_publish, not_retained, change_feed_gap, actor_mismatch, precondition_failed, payload_too_large,
          unsupported_media_type, range_not_satisfiable, external_blob_source, embedding_failed, too_many_requests, internal, outcome_unknown,
          graph_unavailable, service_unavailable, insufficient_storage]
      disposition: !object {effects: {enum: [none, partial, unknown]}, action: {enum: [fix, refresh, retry, reconcile]}}
      diagnostic~: !ref Diagnostic
      merge_conflicts~: !list
        entity_kind: *kind
        type_name: *text
        entity_id~: *text
        kind: {enum: [divergent_insert, divergent_update, delete_vs_update, orphan_edge, unique_violation, cardinality_violation, value_constraint_violation]}
        message: *text
        base~: &side {oneOf: [!ref Image, {type: 'null'}]}
        source~: *side
        target~: *side
      merge_conflicts_truncated~: *flag
      key_conflict~: !object {entity_kind: *kind, type_name: *text, entity_id: *text}
      write_conflict~: !object {reason: *text, graph_commit_id: *textOrNull, type_name~: *text, entity_id~: *text, property~: *text}
      precondition_failure~: !object {expected: *text, actual: *textOrNull}
      branch_start_refusal~: !object {graph_commit_id: *text, reason: *text}
      resource_limit~: !object {resource: *text, limit: *int, actual: *int}
      external_blob_source~: !object {uri: *text, reason: *text}
      change_diff_refusal~: !object {reason: *text, graph_commit_id: *text, type_name~: *text}
      change_feed_gap~: !object {first_unreadable_commit_id: *text, cursor~: *text}
      blob_precondition_failure~: !object {current_etag~: *text}
      blob_range~: !object {start: *int, end: *int, length: *int}
