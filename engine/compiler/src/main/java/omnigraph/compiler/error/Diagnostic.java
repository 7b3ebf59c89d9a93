package omnigraph.compiler.error;

import org.jspecify.annotations.Nullable;

/** What is wrong with a schema or query, and where. Only the code is stable between releases. */
public record Diagnostic(
        String code,
        String message,
        Position position,
        @Nullable String fix) implements ErrorDetail {

    /** Lines and columns count from 1, columns in code points; the offset counts UTF-8 bytes from 0. */
    public record Position(int line, int column, int byteOffset) {}
}
