package omnigraph.compiler.syntax;

import static omnigraph.compiler.error.DiagnosticCode.MISPLACED_CONSTRAINT;
import static omnigraph.compiler.error.DiagnosticCode.SCHEMA_SYNTAX;
import static omnigraph.compiler.syntax.Leaves.at;
import static omnigraph.compiler.syntax.Leaves.each;
import static omnigraph.compiler.syntax.Leaves.name;

import java.math.BigDecimal;
import java.util.List;
import omnigraph.compiler.syntax.LanguageParser.BodyContext;
import omnigraph.compiler.syntax.LanguageParser.CardinalityContext;
import omnigraph.compiler.syntax.LanguageParser.CheckConstraintContext;
import omnigraph.compiler.syntax.LanguageParser.ColumnRuleContext;
import omnigraph.compiler.syntax.LanguageParser.ColumnsConstraintContext;
import omnigraph.compiler.syntax.LanguageParser.ConstraintContext;
import omnigraph.compiler.syntax.LanguageParser.EdgeDeclContext;
import omnigraph.compiler.syntax.LanguageParser.HeaderContext;
import omnigraph.compiler.syntax.LanguageParser.InterfaceDeclContext;
import omnigraph.compiler.syntax.LanguageParser.NodeDeclContext;
import omnigraph.compiler.syntax.LanguageParser.NumberContext;
import omnigraph.compiler.syntax.LanguageParser.PropertyContext;
import omnigraph.compiler.syntax.LanguageParser.RangeConstraintContext;
import omnigraph.compiler.syntax.LanguageParser.SchemaFileContext;
import omnigraph.compiler.syntax.SchemaFile.Body;
import omnigraph.compiler.syntax.SchemaFile.Card;
import omnigraph.compiler.syntax.SchemaFile.PropertyDecl;
import omnigraph.compiler.syntax.SchemaFile.Rule;
import omnigraph.compiler.syntax.Term.Constant;
import omnigraph.compiler.type.Numbers;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Builds a {@link SchemaFile} from the parse tree. */
final class SchemaReader {
    private final Source source;
    private final Leaves leaves;

    SchemaReader(Source source) {
        this.source = source;
        this.leaves = new Leaves(source, SCHEMA_SYNTAX);
    }

    SchemaFile read() {
        SchemaFileContext file = Parsing.parse(source, SCHEMA_SYNTAX, LanguageParser::schemaFile);
        return new SchemaFile(
                each(file.interfaceDecl(), this::template),
                each(file.nodeDecl(), this::node),
                each(file.edgeDecl(), this::edge));
    }

    private SchemaFile.Interface template(InterfaceDeclContext context) {
        if (!context.body().constraint().isEmpty()) {
            throw source.error(
                    MISPLACED_CONSTRAINT,
                    at(context.body().constraint(0)),
                    "an interface holds only properties",
                    "move the constraint to the node, or write `@key`, `@unique` or `@index` after the property");
        }
        return new SchemaFile.Interface(
                name(context.TYPE().getSymbol()), body(context.body()).properties());
    }

    private SchemaFile.Node node(NodeDeclContext context) {
        return new SchemaFile.Node(
                name(context.TYPE(0).getSymbol()),
                header(context.header()),
                each(context.interfaces, Leaves::name),
                body(context.body()));
    }

    private SchemaFile.Edge edge(EdgeDeclContext context) {
        CardinalityContext card = context.cardinality();
        return new SchemaFile.Edge(
                name(context.TYPE(0).getSymbol()),
                name(context.TYPE(1).getSymbol()),
                name(context.TYPE(2).getSymbol()),
                card == null ? null : new Card(leaves.count(card.min), leaves.optionalCount(card.max), at(card)),
                header(context.header()),
                context.body() == null ? new Body(List.of(), List.of()) : body(context.body()));
    }

    private List<Note> header(HeaderContext context) {
        ParserRuleContext misplaced = context.columnRule().isEmpty() ? context.constraint(0) : context.columnRule(0);
        if (misplaced != null) {
            throw source.error(
                    MISPLACED_CONSTRAINT,
                    at(misplaced),
                    "a constraint cannot stand on a type's header",
                    "move it inside the braces");
        }
        return each(context.annotation(), leaves::note);
    }

    private Body body(BodyContext context) {
        return new Body(each(context.property(), this::property), each(context.constraint(), this::constraint));
    }

    private PropertyDecl property(PropertyContext context) {
        Name name = name(context.name());
        return new PropertyDecl(
                name,
                leaves.type(context.type()),
                each(context.annotation(), leaves::note),
                each(context.columnRule(), rule -> columnRule(rule, List.of(name))));
    }

    private Rule constraint(ConstraintContext context) {
        if (context instanceof ColumnsConstraintContext columns) {
            return columnRule(columns.columnRule(), each(columns.field(), Leaves::name));
        }
        if (context instanceof RangeConstraintContext range) {
            return new Rule.Range(name(range.name()), bound(range.min), bound(range.max));
        }
        var check = (CheckConstraintContext) context;
        Token pattern = check.STRING().getSymbol();
        return new Rule.Check(name(check.name()), leaves.string(pattern), pattern.getStartIndex());
    }

    private static Rule columnRule(ColumnRuleContext context, List<Name> fields) {
        if (context.getText().equals("@key")) {
            return new Rule.Key(fields, at(context));
        }
        return context.getText().equals("@unique") ? new Rule.Unique(fields) : new Rule.Index(fields);
    }

    private @Nullable BigDecimal bound(@Nullable NumberContext context) {
        if (context == null) {
            return null;
        }
        Constant number = leaves.number(context);
        return number.value() instanceof Double real
                ? BigDecimal.valueOf(real)
                : Numbers.exact(number.value(), number.type());
    }
}
