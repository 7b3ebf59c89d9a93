package omnigraph.admission;

import java.util.Locale;

/** The settings of a process. The environment variable {@code OMNIGRAPH_<NAME>} replaces a default. */
public enum Limit {
    JSON_BODY_MAX_BYTES(1L << 20),
    LOAD_BODY_MAX_BYTES(32L << 20),
    DEPLOYMENT_BODY_MAX_BYTES(16L << 20),
    LOAD_SOURCE_MAX_BYTES(64L << 30),
    BLOB_MAX_BYTES(64L << 30),
    LOAD_RECORD_MAX_BYTES(64L << 20),
    WRITE_MAX_BYTES(32L << 20),
    MCP_RESULT_MAX_BYTES(96L << 10),
    CACHE_BYTES(partOfHeap(3)),
    QUERY_MEMORY_BYTES(Math.min(150L << 20, partOfHeap(6))),

    QUERY_TIMEOUT_SECONDS(30),
    BODY_TIMEOUT_SECONDS(30),
    MCP_WAIT_SECONDS(30),
    STREAM_IDLE_SECONDS(60),
    KEEP_ALIVE_SECONDS(120),
    FEED_HEARTBEAT_SECONDS(15),
    SHUTDOWN_GRACE_SECONDS(25),
    SHUTDOWN_DELAY_SECONDS(5),
    STORE_OUTAGE_SECONDS(5),
    SIGNED_URL_MAX_SECONDS(6 * 60 * 60),

    OIDC_REFRESH_SECONDS(300),
    OIDC_REFETCH_SECONDS(5),
    OIDC_FETCH_TIMEOUT_SECONDS(5),
    OIDC_CACHED_TOKENS(100_000),

    WRITE_QUEUE_CAPACITY(8192),
    WRITE_QUEUE_TIMEOUT_SECONDS(60),
    MAX_REBASE_ATTEMPTS(3),
    IDEMPOTENCY_RETENTION_SECONDS(24 * 60 * 60),

    CONNECTIONS_MAX(Math.min(200_000, partOfHeap(16 << 10))),
    INGRESS_INFLIGHT_MAX(16_384),
    INGRESS_BYTES_MAX(partOfHeap(8)),
    READ_INFLIGHT_MAX(16_384),
    READ_BYTES_MAX(partOfHeap(4)),
    WRITE_INFLIGHT_MAX(4_096),
    WRITE_INFLIGHT_BYTES_MAX(partOfHeap(8)),
    UPLOAD_INFLIGHT_MAX(2_048),
    UPLOAD_BYTES_MAX(partOfHeap(4)),
    DOWNLOAD_INFLIGHT_MAX(16_384),
    DOWNLOAD_BYTES_MAX(partOfHeap(2)),
    EGRESS_INFLIGHT_MAX(16_384),
    EGRESS_BYTES_MAX(partOfHeap(4)),
    ACTOR_SHARE_PERCENT(75),

    READ_THREADS(threadsPerCore(2)),
    WRITE_THREADS(threadsPerCore(1)),
    IO_THREADS(threadsPerCore(4));

    private static final int FEWEST_THREADS = 4;

    final long byDefault;

    Limit(long byDefault) {
        this.byDefault = byDefault;
    }

    /** The name that errors, requests and the manual use. */
    public String setting() {
        return name().toLowerCase(Locale.ROOT);
    }

    public String variable() {
        return "OMNIGRAPH_" + name();
    }

    /** A lane of zero refuses all work, but a pool needs a thread and a deadline needs some time. */
    long least() {
        return name().endsWith("_THREADS")
                        || name().endsWith("_SECONDS")
                        || this == ACTOR_SHARE_PERCENT
                        || this == CONNECTIONS_MAX
                ? 1
                : 0;
    }

    long most() {
        if (this == ACTOR_SHARE_PERCENT) {
            return 100;
        }
        return name().contains("_BYTES") ? Long.MAX_VALUE / 100 : Integer.MAX_VALUE;
    }

    private static long partOfHeap(int parts) {
        return Runtime.getRuntime().maxMemory() / parts;
    }

    private static long threadsPerCore(int threads) {
        return Math.max(FEWEST_THREADS, threads * Runtime.getRuntime().availableProcessors());
    }
}
