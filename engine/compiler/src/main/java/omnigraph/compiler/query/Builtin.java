package omnigraph.compiler.query;

import static omnigraph.compiler.error.DiagnosticCode.DISTINCT_OUTSIDE_COUNT;
import static omnigraph.compiler.error.DiagnosticCode.SYNTAX;
import static omnigraph.compiler.error.Suggestions.didYouMean;

import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import omnigraph.compiler.syntax.Term;
import omnigraph.compiler.syntax.Term.Call;

/** The functions of the language. */
enum Builtin {
    NOW(Kind.CONSTANT),
    DATE(Kind.CONSTANT),
    DATETIME(Kind.CONSTANT),
    COUNT(Kind.AGGREGATE),
    SUM(Kind.AGGREGATE),
    AVG(Kind.AGGREGATE),
    MIN(Kind.AGGREGATE),
    MAX(Kind.AGGREGATE),
    SEARCH(Kind.TEXT_FILTER),
    MATCH_TEXT(Kind.TEXT_FILTER),
    FUZZY(Kind.TEXT_FILTER),
    NEAREST(Kind.RANKING),
    BM25(Kind.RANKING),
    RRF(Kind.RANKING);

    enum Kind {
        CONSTANT,
        AGGREGATE,
        TEXT_FILTER,
        RANKING
    }

    private static final Map<String, Builtin> BY_NAME =
            Arrays.stream(values()).collect(Collectors.toUnmodifiableMap(Builtin::toString, function -> function));

    private final Kind kind;

    Builtin(Kind kind) {
        this.kind = kind;
    }

    static Builtin of(Call call, Context context) {
        Builtin function = BY_NAME.get(call.function());
        if (function == null) {
            throw context.error(
                    SYNTAX,
                    call.at(),
                    "unknown function `" + call.function() + "`",
                    didYouMean(call.function(), BY_NAME.keySet().stream()));
        }
        if (call.distinct() && function != COUNT) {
            throw context.error(DISTINCT_OUTSIDE_COUNT, call.at(), "only `count` takes `distinct`");
        }
        return function;
    }

    static boolean isCall(Term term, Kind kind) {
        Builtin function = term instanceof Call call ? BY_NAME.get(call.function()) : null;
        return function != null && function.kind == kind;
    }

    Kind kind() {
        return kind;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
