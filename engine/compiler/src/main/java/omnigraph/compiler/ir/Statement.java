package omnigraph.compiler.ir;

import java.util.List;
import omnigraph.compiler.catalog.EntityType;
import org.jspecify.annotations.Nullable;

/** The one thing that a request does. */
public sealed interface Statement {
    /** For a statement that was declared as a query. */
    default Query query() {
        return switch (this) {
            case Run(var plain) -> plain;
            case Explain(var read) -> read;
            case Stage(var mutation) -> mutation;
            case Branchless branchless -> branchless.mutation();
            case Show _, LoadCsv _, History _ -> throw new IllegalStateException("not a query: " + this);
        };
    }

    record Run(Query query) implements Statement {}

    record Explain(Query.Read query) implements Statement {}

    record Show(List<Setting> settings) implements Statement {}

    /** {@code as commit}: runs the mutation and records its commit without moving the branch. */
    record Stage(Query.Mutation mutation) implements Statement {}

    /** {@code as unattached branch}: runs the mutation on the snapshot that {@code base} names, or on the head. */
    record Branchless(Query.Mutation mutation, @Nullable Expr base) implements Statement {}

    /** {@code columns} is empty if the header names them. Each is a column of the type, or {@link #SKIP}. */
    record LoadCsv(String uri, EntityType type, Mode mode, int delimiter, boolean header, List<String> columns)
            implements Statement {
        /** In a list of columns, one that is not loaded. */
        public static final String SKIP = "_";

        public enum Mode {
            APPEND,
            MERGE,
            UPSERT,
            OVERWRITE
        }
    }

    /** A statement about branches and commits, which needs no schema. */
    sealed interface History extends Statement {
        String DEFAULT_BRANCH = "main";

        record ListBranches() implements History {}

        record CreateBranch(String name, String from, boolean fromCommit) implements History {}

        record DeleteBranch(String name) implements History {}

        record Merge(String source, String target, MergeTerms terms) implements History {}

        record Revert(String commit, String branch, MergeTerms terms) implements History {}

        record Diff(String source, String target) implements History {}

        record MergeBase(String source, String target) implements History {}

        record PublishCommit(String id) implements History {}

        record DropCommit(String id) implements History {}
    }
}
