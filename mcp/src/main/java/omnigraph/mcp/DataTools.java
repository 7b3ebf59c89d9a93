package omnigraph.mcp;

import static omnigraph.mcp.Argument.text;
import static omnigraph.mcp.Shared.BRANCH;
import static omnigraph.mcp.Shared.IF_COMMIT;
import static omnigraph.mcp.Shared.KEY;
import static omnigraph.mcp.Shared.OFFSET;
import static omnigraph.mcp.Shared.SNAPSHOT;
import static omnigraph.mcp.Tool.Effect.CHANGES;
import static omnigraph.mcp.Tool.Effect.READS;

import io.smallrye.mutiny.Uni;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import omnigraph.async.AccessOperations;
import omnigraph.async.maintain.MaintenanceOperations;
import omnigraph.async.wire.Branches;
import omnigraph.async.wire.ChangeRequest;
import omnigraph.async.wire.Fields;
import omnigraph.async.wire.Grants;
import omnigraph.async.wire.InlineLoad;
import omnigraph.async.wire.ReadRequest;
import omnigraph.async.wire.Settings;
import omnigraph.async.wire.Statement;
import omnigraph.async.wire.Target;
import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;

/** The tools that describe a graph, and read and write its rows. */
final class DataTools {
    private static final Argument NAME =
            text("name", "Without `query`: a stored query, as `queries` lists it. With it: which query of the source.");
    private static final Argument PARAMS = Argument.of(
            Argument.Kind.OBJECT, "params", "The parameters' values, keyed without the $, as in {\"name\": \"Ada\"}.");
    private static final Argument SETTINGS =
            Argument.of(Argument.Kind.OBJECT, "settings", "Rarely needed, as in {\"vector_search\": \"exact\"}.");

    private static final Listing ROWS = new Listing(
            "rows",
            "Better, ask for less: filter, aggregate, or return fewer properties. To page reliably, give the query an"
                    + " `order` and pass this graph_commit_id as `snapshot`.");

    static final List<Tool.OnGraph> ALL = List.of(
            Tool.of("schema", READS, """
                            Get the schema: node types, edge types, their properties and constraints. Read it before \
                            you write a query or a mutation. `T?` is optional, and `@key` gives a node its id.""", BRANCH).doing(DataTools::schema),
            Tool.of(
                            "query",
                            READS,
                            """
                            Run a read query, given as source or by its stored name. The language:
                              query friends($name: String) {
                                match { $p: Person { name: $name }  $p knows $f  $f.age >= 18  not { $f blocks $p } }
                                return { $f.name as name, $f.age as age }
                                order { age desc }
                                limit 10
                              }
                            The parentheses are needed even without parameters. `$a knows $b` follows the edge type Knows; \
                            `knows{1,3}` takes 1 to 3 hops. `return { $p }` gives a whole node, and `$p.@id` its id. \
                            count, sum, avg, min and max group by the other columns. Text search: \
                            `order { bm25($p.bio, $words) }`. Rows leave out nulls. A large result is cut, and then has \
                            `truncated`.""",
                            text("query", "The source of the query."),
                            NAME,
                            PARAMS,
                            BRANCH,
                            SNAPSHOT,
                            OFFSET,
                            SETTINGS)
                    .doing(DataTools::query),
            Tool.of(
                            "mutate",
                            CHANGES,
                            """
                            Insert, update or delete, as one commit or not at all. Give source or a stored name:
                              query add($name: String, $friend: String) {
                                insert Person { name: $name, age: 30 }
                                insert Knows { from: $name, to: $friend }
                                update Person set { age: 31 } where name = $friend
                                delete Blocks where from = $friend and to = $name
                              }
                            `from` and `to` are node ids. Inserting a key that exists REPLACES that entity whole; use \
                            `update` to keep its other properties. Deleting a node deletes its edges. Values are \
                            constants or parameters, never expressions. A null `commit` means that nothing changed.""",
                            text("query", "The source of the mutation."),
                            NAME,
                            PARAMS,
                            BRANCH,
                            IF_COMMIT,
                            KEY,
                            SETTINGS)
                    .doing(DataTools::mutate),
            Tool.of(
                            "load",
                            CHANGES,
                            """
                            Write many records as one commit, or none. `data` has one JSON object on each line:
                              {"type": "Person", "data": {"name": "Ada", "age": 36}}
                              {"edge": "Knows", "from": "Ada", "to": "Grace"}""",
                            text("data", "The JSON lines, as one string.").required(),
                            text("mode", """
                                            For an entity that exists: append fails, merge replaces it whole, upsert sets \
                                            only the given properties. overwrite REMOVES all other entities of each type \
                                            in the data.""", "append", "merge", "upsert", "overwrite")
                                    .required(),
                            BRANCH,
                            text("from", "Create `branch` from this branch, if it does not exist."),
                            KEY)
                    .doing(DataTools::load),
            Tool.of("queries", READS, """
                            List the stored queries, with their parameters and instructions. Prefer one that fits to \
                            source of your own: run it by `name`, with `query` or, if `mutation` is true, `mutate`.""")
                    .doing(_ -> visit -> visit.stored().list(visit.actor()).map(Body::of)),
            Tool.of("snapshot", READS, "Get a branch's head commit, and how many entities each type has.", BRANCH)
                    .doing(DataTools::snapshot),
            Tool.of(
                            "access",
                            READS,
                            "List the actions that the policy allows you, on the whole graph and on a branch.",
                            BRANCH,
                            text("target_branch", "Also ask about creating or merging into this branch from `branch`."))
                    .doing(DataTools::access));

    private DataTools() {}

    private static Work schema(Fields given) {
        String branch = optionalBranch(given, BRANCH.name());
        return visit -> visit.operations().schema(visit.actor(), branch).map(Body::of);
    }

    private static Work query(Fields given) {
        Function<Visit, Uni<Statement>> statement = statement(given, false);
        Target target = Target.of(given.text(BRANCH.name()), given.text(SNAPSHOT.name()));
        return visit -> statement
                .apply(visit)
                .chain(found -> ROWS.window(
                        visit.operations().query(visit.actor(), new ReadRequest(found, target)),
                        Shared.offset(given),
                        visit.limits()));
    }

    private static Work mutate(Fields given) {
        Function<Visit, Uni<Statement>> statement = statement(given, true);
        String branch = Branches.orMain(given.text(BRANCH.name()));
        return visit -> statement
                .apply(visit)
                .chain(found ->
                        visit.operations().mutate(Shared.sender(visit, given), new ChangeRequest(found, branch)))
                .map(Body::of);
    }

    private static Function<Visit, Uni<Statement>> statement(Fields given, boolean isMutation) {
        String source = given.text("query"), name = given.text(NAME.name());
        Map<String, @Nullable Object> params = given.object(PARAMS.name());
        var settings = Settings.of(given.object(SETTINGS.name()));
        if (source != null) {
            return _ -> Uni.createFrom().item(new Statement(source, name, params, settings));
        }
        if (name == null) {
            throw GraphException.invalidInput("give the source as 'query', or a stored query's 'name'");
        }
        return visit -> visit.stored().find(visit.actor(), name).map(stored -> {
            if (stored.mutation() != isMutation) {
                throw GraphException.invalidInput(
                        isMutation
                                ? "'%s' is a read; run it with the tool query".formatted(name)
                                : "'%s' is a mutation; run it with the tool mutate".formatted(name));
            }
            return new Statement(stored.source(), stored.name(), params, settings);
        });
    }

    private static Work load(Fields given) {
        InlineLoad load = InlineLoad.of(given);
        return visit -> visit.operations()
                .load(Shared.sender(visit, given), load.request(), load.open())
                .map(receipt -> Body.of(visit.located(receipt)));
    }

    private static Work snapshot(Fields given) {
        String branch = Branches.orMain(given.text(BRANCH.name()));
        return visit -> new MaintenanceOperations(visit.host())
                .snapshot(visit.actor(), branch)
                .map(Body::of);
    }

    private static Work access(Fields given) {
        String branch = Branches.orMain(given.text(BRANCH.name())), target = optionalBranch(given, "target_branch");
        return visit -> new AccessOperations(visit.host())
                .grants(new Grants.Question(visit.actor(), visit.clientId(), visit.graphId(), branch, target))
                .map(Body::of);
    }

    private static @Nullable String optionalBranch(Fields given, String name) {
        String branch = given.text(name);
        return branch == null ? null : Branches.orMain(branch);
    }
}
