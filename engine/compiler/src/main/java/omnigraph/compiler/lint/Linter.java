package omnigraph.compiler.lint;

import static omnigraph.compiler.error.DiagnosticCode.NEVER_UPDATED;
import static omnigraph.compiler.error.DiagnosticCode.NO_PARAMETER_LIST;
import static omnigraph.compiler.error.DiagnosticCode.SYNTAX;
import static omnigraph.compiler.error.DiagnosticCode.UNPARSABLE_FILE;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import omnigraph.compiler.catalog.Annotation;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.error.Diagnostic;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.ir.Query;
import omnigraph.compiler.ir.Statement;
import omnigraph.compiler.lint.LintReport.Finding;
import omnigraph.compiler.lint.LintReport.QuerySummary;
import omnigraph.compiler.lint.LintReport.Severity;
import omnigraph.compiler.query.Settings;
import omnigraph.compiler.query.Statements;
import omnigraph.compiler.syntax.Name;
import omnigraph.compiler.syntax.QueryDecl;
import omnigraph.compiler.syntax.QueryFile;
import omnigraph.compiler.syntax.QueryFile.StatementDecl;
import omnigraph.compiler.syntax.Source;
import org.jspecify.annotations.Nullable;

/** Reports the faults of a {@code .gq} file instead of throwing the first. */
public final class Linter {
    private final Source source;
    private final Statements statements;
    private final List<QuerySummary> summaries = new ArrayList<>();
    private final List<Finding> findings = new ArrayList<>();
    private final Map<Integer, UpdatedType> updatedTypes = new LinkedHashMap<>();

    private record UpdatedType(EntityType type, Name firstQuery, Set<Property> assigned) {}

    private Linter(Catalog catalog, String text) {
        this.source = new Source(text);
        this.statements = new Statements(catalog, source);
    }

    public static LintReport lint(Catalog catalog, String text) {
        var linter = new Linter(catalog, text);
        linter.attempt(null, () -> linter.file(QueryFile.parse(linter.source)));
        linter.updatedTypes.values().forEach(linter::warnOfUnsetProperties);
        return new LintReport(List.copyOf(linter.summaries), List.copyOf(linter.findings));
    }

    private void file(QueryFile file) {
        attempt(null, () -> Settings.of(file.settings(), source));
        StatementDecl statement = file.statement();
        if (statement instanceof StatementDecl.Explain(var query, var _)) {
            attempt(query.name().text(), () -> summarize(query, statements.check(statement)));
        } else if (statement != null) {
            statements.check(statement);
        }
        for (QueryDecl query : file.queries()) {
            attempt(query.name().text(), () -> summarize(query, statements.check(query)));
        }
    }

    private void summarize(QueryDecl declaration, Statement statement) {
        Query query = statement.query();
        summaries.add(Summaries.of(statements.catalog(), declaration, query));
        for (Query.Write write :
                query instanceof Query.Mutation mutation ? mutation.writes() : List.<Query.Write>of()) {
            if (write instanceof Query.Write.Update update) {
                EntityType type = update.target().types().getFirst();
                UpdatedType updated = updatedTypes.computeIfAbsent(
                        type.id(), _ -> new UpdatedType(type, declaration.name(), new HashSet<>()));
                update.assignments().forEach(assignment -> updated.assigned().add(assignment.column()));
            }
        }
    }

    /** Only for types that the file updates at all, since a file of reads has forgotten nothing. */
    private void warnOfUnsetProperties(UpdatedType updated) {
        for (Property property : updated.type().properties()) {
            boolean embedded = Annotation.argumentOf(property.annotations(), Annotation.EMBED) != null;
            if (property.nullable() && !embedded && !updated.assigned().contains(property)) {
                String message = "no update in this file sets " + updated.type().name() + "." + property.name();
                Name query = updated.firstQuery();
                findings.add(new Finding(
                        Severity.WARNING, query.text(), source.diagnostic(NEVER_UPDATED, query.at(), message, null)));
            }
        }
    }

    private void attempt(@Nullable String query, Runnable check) {
        try {
            check.run();
        } catch (GraphException e) {
            if (!(e.detail() instanceof Diagnostic found)) {
                throw e;
            }
            boolean unparsable = query == null
                    && (found.code().equals(SYNTAX.id()) || found.code().equals(NO_PARAMETER_LIST.id()));
            String code = unparsable ? UNPARSABLE_FILE.id() : found.code();
            findings.add(new Finding(
                    Severity.ERROR, query, new Diagnostic(code, found.message(), found.position(), found.fix())));
        }
    }
}
