package omnigraph.graph.blob;

import omnigraph.compiler.error.GraphException;

/** What may be stored as a Blob's media type. */
public final class MediaTypes {
    /** It is kept in the cell, and copied with every change to the row. */
    private static final int MAX_CHARS = 255;

    private MediaTypes() {}

    public static void check(String mediaType) {
        if (mediaType.length() > MAX_CHARS) {
            throw GraphException.invalidInput("a media type has at most " + MAX_CHARS + " characters");
        }
        // It is sent as a header.
        if (mediaType.chars().anyMatch(c -> (c < ' ' && c != '\t') || c == 0x7F || c > 0xFF)) {
            throw GraphException.invalidInput("a media type has only characters that an HTTP header can hold");
        }
    }
}
