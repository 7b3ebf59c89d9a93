package omnigraph.graph;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.error.MergeConflicts;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.merge.MergeOptions;
import omnigraph.graph.merge.MergeResult;
import omnigraph.graph.schema.DataLoss;
import omnigraph.graph.state.Commit;
import omnigraph.graph.write.WriteOptions;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** A small graph of people, and short ways to branch, write and merge. */
abstract class MergeFixture extends GraphFixture {
    static final String SCHEMA = """
            node Person { name: String @key  email: String? @unique  age: I32?  city: String? }
            node Team { title: String @key }
            edge Knows: Person -> Person { since: I32?  @key(@src, @dst) }
            edge Likes: Person -> Person
            edge Mentors: Person -> Person @card(0..1)
            edge Includes: Team -> Person @card(1..)
            """;

    /** Main has ann, bob and cy, and the branch {@code work} starts there. */
    void start(GraphOptions options) {
        create(SCHEMA, options);
        write("main", """
                insert Person { name: 'ann', age: 30 }  insert Person { name: 'bob', age: 40 }
                insert Person { name: 'cy', age: 50 }
                """);
        fork("main", "work");
    }

    static WriteOptions on(String branch) {
        return WriteOptions.of(branch, null);
    }

    void fork(String from, String name) {
        graph.branches().create(on(from), name).await();
    }

    /** Single quotes stand for double ones. */
    Commit write(String branch, String statements) {
        return graph.mutate(on(branch), request(statements.replace('\'', '"'))).commit();
    }

    Commit set(String branch, String name, String assignments) {
        return write(branch, "update Person set { %s } where name = '%s'".formatted(assignments, name));
    }

    Commit load(String branch, int count, IntFunction<String> record) {
        String lines = IntStream.range(0, count).mapToObj(record).collect(joining("\n"));
        return graph.load(
                        on(branch),
                        LoadMode.MERGE,
                        new ByteArrayInputStream(lines.replace('\'', '"').getBytes(UTF_8)))
                .commit();
    }

    Commit loadPeople(String branch, String prefix, int count, int age) {
        return load(branch, count, n -> "{'type':'Person','data':{'name':'%s%d','age':%d}}".formatted(prefix, n, age));
    }

    Commit migrate(String branch, String schema) {
        return graph.applySchema(on(branch), schema, DataLoss.ALLOWED).commit();
    }

    MergeResult merge(String source, String target) {
        return graph.branches().merge(on(target), source, MergeOptions.DEFAULT);
    }

    MergeResult mergeWork(MergeOptions options) {
        return graph.branches().merge(on("main"), "work", options);
    }

    Snapshot head(String branch) {
        return graph.snapshot(ReadTarget.branch(branch));
    }

    List<String> people(String branch) {
        return rows(head(branch), "match { $p: Person } return { $p.name, $p.age, $p.city }");
    }

    List<String> edges(String branch, String edge) {
        return rows(head(branch), "match { $a: Person  $a $e:%s $b } return { $a.name, $b.name as b }".formatted(edge));
    }

    /** Asserts that the merge is refused and leaves main alone. */
    MergeConflicts conflictsOf(ThrowingCallable merge) {
        return (MergeConflicts)
                refused(ErrorCode.MERGE_CONFLICT, "nothing was changed", merge).detail();
    }

    /** Each as its kind, type and id. */
    List<String> conflicts(ThrowingCallable merge) {
        return conflictsOf(merge).conflicts().stream()
                .map(each -> each.kind().word() + " " + each.type().name() + " " + each.entityId())
                .toList();
    }

    static ErrorCode codeOf(ThrowingCallable call) {
        GraphException failure = catchThrowableOfType(GraphException.class, call);
        assertThat(failure).isNotNull();
        return failure.code();
    }
}
