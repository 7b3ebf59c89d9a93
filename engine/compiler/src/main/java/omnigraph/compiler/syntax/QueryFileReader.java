package omnigraph.compiler.syntax;

import static omnigraph.compiler.error.DiagnosticCode.MISPLACED_STATEMENT;
import static omnigraph.compiler.error.DiagnosticCode.REFUSED_BODY;
import static omnigraph.compiler.error.DiagnosticCode.SYNTAX;
import static omnigraph.compiler.syntax.Leaves.at;
import static omnigraph.compiler.syntax.Leaves.each;
import static omnigraph.compiler.syntax.Leaves.name;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import omnigraph.compiler.ir.MergeTerms;
import omnigraph.compiler.ir.Statement.History;
import omnigraph.compiler.syntax.LanguageParser.BranchActionContext;
import omnigraph.compiler.syntax.LanguageParser.BranchStatementContext;
import omnigraph.compiler.syntax.LanguageParser.CommitStatementContext;
import omnigraph.compiler.syntax.LanguageParser.CompareBranchesContext;
import omnigraph.compiler.syntax.LanguageParser.CreateBranchContext;
import omnigraph.compiler.syntax.LanguageParser.CsvStatementContext;
import omnigraph.compiler.syntax.LanguageParser.DeleteBranchContext;
import omnigraph.compiler.syntax.LanguageParser.ExplainStatementContext;
import omnigraph.compiler.syntax.LanguageParser.LabelContext;
import omnigraph.compiler.syntax.LanguageParser.MergeBranchContext;
import omnigraph.compiler.syntax.LanguageParser.MergeOptionContext;
import omnigraph.compiler.syntax.LanguageParser.QueryFileContext;
import omnigraph.compiler.syntax.LanguageParser.RevertStatementContext;
import omnigraph.compiler.syntax.LanguageParser.SettingContext;
import omnigraph.compiler.syntax.LanguageParser.ShowStatementContext;
import omnigraph.compiler.syntax.LanguageParser.StatementContext;
import omnigraph.compiler.syntax.QueryFile.SettingDecl;
import omnigraph.compiler.syntax.QueryFile.StatementDecl;
import omnigraph.compiler.syntax.Term.Constant;
import omnigraph.compiler.type.Scalar;

/** Builds a {@link QueryFile} from the parse tree: its settings and statements, and what may stand beside what. */
final class QueryFileReader {
    private final Source source;
    private final Leaves leaves;
    private final QueryReader queries;

    QueryFileReader(Source source) {
        this.source = source;
        this.leaves = new Leaves(source, SYNTAX);
        this.queries = new QueryReader(leaves);
    }

    QueryFile read() {
        QueryFileContext file = Parsing.parse(source, SYNTAX, LanguageParser::queryFile);
        List<SettingContext> settings = file.setting();
        List<StatementContext> statements = file.statement();
        List<QueryDecl> declarations = each(file.query(), queries::query);
        if (!settings.isEmpty() && !settings.getLast().equals(file.getChild(settings.size() - 1))) {
            throw source.error(MISPLACED_STATEMENT, at(settings.getLast()), "settings come first in a file");
        }
        if (!statements.isEmpty() && statements.size() + declarations.size() > 1) {
            throw source.error(MISPLACED_STATEMENT, at(statements.getLast()), "a statement must be alone in its file");
        }
        if (!settings.isEmpty() && statements.isEmpty() && declarations.isEmpty()) {
            throw source.error(
                    REFUSED_BODY,
                    at(settings.getFirst()),
                    "settings last for one request",
                    "put a query or a statement after them");
        }
        Set<String> names = new HashSet<>();
        for (QueryDecl query : declarations) {
            if (!names.add(query.name().text())) {
                throw source.error(
                        REFUSED_BODY, query.name().at(), "the query `" + query.name() + "` is already declared");
            }
        }
        return new QueryFile(
                each(settings, this::setting),
                declarations,
                statements.isEmpty() ? null : statement(statements.getFirst()));
    }

    private SettingDecl setting(SettingContext context) {
        Name name = name(context.name(0));
        if (context.resets != null) {
            return new SettingDecl(name, null);
        }
        return new SettingDecl(
                name,
                context.value == null
                        ? leaves.constant(context.constant())
                        : new Constant(context.value.getText(), Scalar.STRING, at(context.value)));
    }

    private StatementDecl statement(StatementContext context) {
        int at = at(context);
        if (context instanceof ShowStatementContext show) {
            return new StatementDecl.Show(name(show.name()), at);
        }
        if (context instanceof ExplainStatementContext explain) {
            return new StatementDecl.Explain(queries.query(explain.query()), at);
        }
        if (context instanceof BranchStatementContext branch) {
            return new StatementDecl.History(branchAction(branch.branchAction()), at);
        }
        if (context instanceof CommitStatementContext commit) {
            String id = leaves.string(commit.STRING().getSymbol());
            return new StatementDecl.History(
                    commit.action.getText().equals("publish")
                            ? new History.PublishCommit(id)
                            : new History.DropCommit(id),
                    at);
        }
        if (context instanceof RevertStatementContext revert) {
            return new StatementDecl.History(revert(revert), at);
        }
        var csv = (CsvStatementContext) context;
        return new StatementDecl.LoadCsv(
                leaves.string(csv.uri),
                csv.kind.getText().equals("edge"),
                name(csv.TYPE().getSymbol()),
                name(csv.loadMode),
                csv.delimiter == null ? null : new Name(leaves.string(csv.delimiter), csv.delimiter.getStartIndex()),
                csv.hasHeader != null,
                each(csv.columns, Leaves::name),
                at);
    }

    private History branchAction(BranchActionContext context) {
        List<String> branches = each(context.getRuleContexts(LabelContext.class), this::branch);
        String second = branches.size() > 1 ? branches.get(1) : History.DEFAULT_BRANCH;
        if (context instanceof CreateBranchContext create) {
            boolean fromCommit = create.commit != null;
            return new History.CreateBranch(
                    branches.getFirst(), fromCommit ? leaves.string(create.commit) : second, fromCommit);
        }
        if (context instanceof MergeBranchContext merge) {
            MergeTerms terms =
                    terms(merge.mergeOption(), merge.dry != null, merge.staged != null, merge.deletes != null);
            return new History.Merge(branches.getFirst(), second, terms);
        }
        if (context instanceof CompareBranchesContext compare) {
            return compare.action.getText().equals("diff")
                    ? new History.Diff(branches.getFirst(), second)
                    : new History.MergeBase(branches.getFirst(), second);
        }
        return context instanceof DeleteBranchContext
                ? new History.DeleteBranch(branches.getFirst())
                : new History.ListBranches();
    }

    private History revert(RevertStatementContext context) {
        Name verb = name(context.verb);
        if (!verb.text().equals("revert")) {
            throw source.error(SYNTAX, verb.at(), "expected " + Parsing.COMMIT_VERBS + ", found `" + verb + "`");
        }
        return new History.Revert(
                leaves.string(context.STRING().getSymbol()),
                context.label() == null ? History.DEFAULT_BRANCH : branch(context.label()),
                terms(context.mergeOption(), context.dry != null, context.staged != null, false));
    }

    private MergeTerms terms(List<MergeOptionContext> options, boolean dryRun, boolean staged, boolean deletesSource) {
        Map<String, String> given = new HashMap<>();
        for (MergeOptionContext option : options) {
            Name key = name(option.key);
            if (!List.of("granularity", "prefer").contains(key.text())) {
                throw source.error(SYNTAX, key.at(), "expected `granularity` or `prefer`, found `" + key + "`");
            }
            if (given.put(key.text(), option.value.getText()) != null) {
                throw source.error(SYNTAX, key.at(), "`" + key + "` is given twice");
            }
        }
        return new MergeTerms(given.get("granularity"), given.get("prefer"), dryRun, staged, deletesSource);
    }

    private String branch(LabelContext context) {
        Name name = queries.label(context);
        if (name.text().isBlank()) {
            throw source.error(REFUSED_BODY, name.at(), "a branch name cannot be blank");
        }
        return name.text();
    }
}
