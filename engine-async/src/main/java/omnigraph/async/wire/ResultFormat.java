package omnigraph.async.wire;

/** How the rows of a read are sent. */
public enum ResultFormat {
    /** One object. */
    JSON,
    /** An Arrow IPC stream. */
    ARROW,
    /** The same stream without its rows. The query is checked and planned, and does not run. */
    ARROW_SCHEMA;

    public static final String ARROW_MEDIA_TYPE = "application/vnd.apache.arrow.stream";
}
