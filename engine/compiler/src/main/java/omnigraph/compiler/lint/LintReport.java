package omnigraph.compiler.lint;

import java.util.List;
import omnigraph.compiler.error.Diagnostic;
import org.jspecify.annotations.Nullable;

/**
 * What the linter found in one file.
 *
 * @param queries those without an error, in the order of the file
 * @param findings errors, at most one for each query, then warnings
 */
public record LintReport(List<QuerySummary> queries, List<Finding> findings) {

    public boolean hasErrors() {
        return findings.stream().anyMatch(finding -> finding.severity() == Severity.ERROR);
    }

    public enum Severity {
        ERROR,
        WARNING
    }

    /** {@code query} is null for a fault of the whole file. */
    public record Finding(Severity severity, @Nullable String query, Diagnostic diagnostic) {}

    public enum Kind {
        READ,
        MUTATION
    }

    /** A mutation has no {@code columns}, and a read no {@code writes}. */
    public record QuerySummary(
            String name,
            Kind kind,
            @Nullable String description,
            @Nullable String instruction,
            List<Field> parameters,
            List<Field> columns,
            List<Use> reads,
            List<Use> writes) {}

    /**
     * A parameter or a column.
     *
     * @param type as a schema spells it, without {@code ?}; for a whole node, the name of its type
     * @param fields the members of a whole node, and otherwise empty
     */
    public record Field(String name, String type, boolean nullable, List<Field> fields) {}

    /** A type, of kind "node" or "edge", and the columns of it that a query touches, sorted. */
    public record Use(String kind, String type, List<String> properties) {}
}
