package omnigraph.compiler.ir;

import java.util.Arrays;
import java.util.Locale;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.error.Suggestions;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.Values;

/** A setting that lasts for one request. Some are accepted only because OmniGraph has them, and change nothing. */
public enum Setting {
    ENGINE(Kind.TEXT),
    RRF_PLAN(Kind.TEXT),
    MERGE_LINEAGE(Kind.TEXT),
    CHANGE_LINEAGE(Kind.TEXT),
    ANN_NPROBES(Kind.COUNT),
    STAGE_WRITE_CONCURRENCY(Kind.LIMIT),
    TRAVERSAL_WORK_LIMIT(Kind.LIMIT),
    QUERY_MEMORY_BYTES(Kind.LIMIT),
    WRITE_MAX_BYTES(Kind.LIMIT),
    LOAD_SOURCE_MAX_BYTES(Kind.LIMIT),
    HISTORY_RELEASE_BYTES(Kind.COUNT),
    EXPLAIN_DUMP_DIR(Kind.TEXT),
    VECTOR_SEARCH(Kind.SEARCH_MODE);

    /** The values of {@link #VECTOR_SEARCH}. */
    public static final String AUTO = "auto", EXACT = "exact";

    private enum Kind {
        TEXT,
        SEARCH_MODE,
        COUNT,
        LIMIT
    }

    private final Kind kind;

    Setting(Kind kind) {
        this.kind = kind;
    }

    /** Refuses an unknown name as invalid input. */
    public static Setting named(String name) {
        for (Setting setting : values()) {
            if (setting.toString().equals(name)) {
                return setting;
            }
        }
        String closest = Suggestions.didYouMean(name, Arrays.stream(values()).map(Setting::toString));
        throw GraphException.invalidInput(
                "unknown setting " + Values.describe(name) + (closest == null ? "" : "; " + closest));
    }

    /** The value as a String or a Long. Refuses one that this setting cannot have as invalid input. */
    public Object check(Object raw) {
        try {
            boolean isText = kind == Kind.TEXT || kind == Kind.SEARCH_MODE;
            Object value = Values.fromJson(raw, isText ? Scalar.STRING : Scalar.I64);
            if (kind == Kind.SEARCH_MODE && !value.equals(AUTO) && !value.equals(EXACT)) {
                throw GraphException.invalidInput("the value is %s or %s".formatted(AUTO, EXACT));
            }
            int least = kind == Kind.LIMIT ? 1 : 0;
            if (value instanceof Long number && number < least) {
                throw GraphException.invalidInput("the least value is " + least);
            }
            return value;
        } catch (GraphException e) {
            throw e.at("setting " + this);
        }
    }

    /** The name by which a file or a request knows it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
