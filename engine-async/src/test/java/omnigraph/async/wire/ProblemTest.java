package omnigraph.async.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.NoSuchFileException;
import java.util.Map;
import java.util.concurrent.CompletionException;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProblemTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            CONSTRAINT_VIOLATED, 400, bad_request,         none,    fix,       1
            KEY_CONFLICT,        409, conflict,            none,    refresh,   1
            ACTOR_MISMATCH,      412, actor_mismatch,      none,    fix,       4
            OVERLOADED,          429, too_many_requests,   none,    retry,     75
            UNAVAILABLE,         503, service_unavailable, none,    retry,     75
            CORRUPT,             500, internal,            none,    refresh,   1
            STORAGE_FULL,        507, insufficient_storage, none,   retry,     1
            COMMIT_UNKNOWN,      500, outcome_unknown,     unknown, reconcile, 2
            """)
    void mapsACode(ErrorCode code, int status, String wireCode, String effects, String action, int exitCode) {
        Problem problem = Problem.of(new CompletionException(new GraphException(code, "why")));
        assertThat(problem.status()).isEqualTo(status);
        assertThat(problem.exitCode()).isEqualTo(exitCode);
        assertThat(Json.parseObject(problem.toJson(), "the body"))
                .isEqualTo(Map.of(
                        "error", "why", "code", wireCode, "disposition", Map.of("effects", effects, "action", action)));
    }

    @Test
    void aRemoteCallerNeverSeesAPath() {
        for (Throwable failure : new Throwable[] {
            new NoSuchFileException("/srv/graph/log"),
            new GraphException(ErrorCode.UNAVAILABLE, "/srv/graph/log is closed"),
            new GraphException(ErrorCode.CORRUPT, "/srv/graph/log is damaged"),
            new GraphException(ErrorCode.STORAGE_FULL, "cannot write /srv/graph/log"),
            new GraphException(ErrorCode.COMMIT_UNKNOWN, "cannot sync /srv/graph/log")
        }) {
            assertThat(Problem.of(failure).message()).contains("/srv/graph");
            assertThat(new String(Problem.of(failure).redacted().toJson(), UTF_8))
                    .doesNotContain("/srv");
        }
    }
}
