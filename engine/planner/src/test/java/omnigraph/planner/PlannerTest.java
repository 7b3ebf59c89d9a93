package omnigraph.planner;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Random;
import java.util.stream.IntStream;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.ir.Query;
import omnigraph.compiler.query.QueryCompiler;
import omnigraph.compiler.schema.SchemaCompiler;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlannerTest {
    private static final Catalog CATALOG = SchemaCompiler.compile("""
            node Person {
              name: String @key
              email: String? @unique
              age: I32 @index
              team: String
              desk: I32
              note: String
              @index(team, desk)
            }
            node City { name: String @key  size: I64 }
            edge Knows: Person -> Person { since: I32 @index  weight: F64 }
            edge LivesIn: Person -> City
            """).catalog();

    private final Map<String, Long> sizes =
            new HashMap<>(Map.of("Person", 100_000L, "City", 100L, "Knows", 1_000_000L, "LivesIn", 100_000L));

    private final Statistics statistics = new Statistics() {
        @Override
        public long rows(EntityType type) {
            return sizes.get(type.name());
        }

        @Override
        public OptionalDouble distinctKeys(EntityType type, List<Property> columns) {
            return OptionalDouble.of(columns.size() == 1 ? 80 : 5000);
        }
    };

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            $p: Person;                       Rank TopK
            $p: Person search($p.note, $s);   Rank TopK
            $p: Person $p.desk > 3;           Rank TopK
            $p livesIn $c;                    Rank Expand TopK
            $q.name = $s $q knows{1,2} $p;    Lookup Expand Score TopK
            """)
    void ranksNodesBeforeItListsTheirRows(String match, String operators) {
        assertThat(operators("match { " + match + " } return { $p.name } order { bm25($p.note, $s) } limit 10"))
                .isEqualTo(operators);
    }

    @Test
    void aRankingMayTestNodesOrListThem() {
        String read = "match { $p livesIn $c $p.desk > 3 } return { $c.name } order { bm25($p.note, $s) } limit 3";

        assertThat(physical(read))
                .extracting(line -> line.depth() + " " + line.node())
                .containsExactly(
                        "0 TopK",
                        "1 Expand",
                        "2 Rank",
                        "3 TestEach",
                        "4 Apply",
                        "5 CountNeighbours",
                        "5 Filter",
                        "3 ListAll",
                        "4 Filter",
                        "5 Expand",
                        "6 Scan");
    }

    @Test
    void aTextFilterIsAWayInUnlessAKeyIsBetter() {
        assertThat(operators("match { $p: Person fuzzy($p.note, $s) } return { $p.name }"))
                .isEqualTo("Search");
        assertThat(operators("match { $p: Person { name: $s } search($p.note, $s) } return { $p.name }"))
                .isEqualTo("Lookup Filter");
    }

    @Test
    void bm25UnderAnAggregateIsAFilter() {
        assertThat(operators("match { $p: Person } return { count($p) } order { bm25($p.note, $s) }"))
                .doesNotContain("Rank", "Score");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            $p.name = $s;                   Lookup;        Person @key(name), hash
            $s = $p.name;                   Lookup;        Person @key(name), hash
            $p.@id = $s;                    Lookup;        Person @id, hash
            $p.email in ["a", "b"];         Lookup;        Person @unique(email), hash
            $p.age = 30;                    Lookup;        Person @index(age), hash
            $p.age = 30 $p.name = $s;       Lookup Filter; Person @key(name), hash
            $p.desk in [1, 2] $p.team = $s; Lookup;        Person @index(team, desk), hash
            $p.team = $s;                   Range Filter;  Person @index(team, desk), sorted
            $p.age > 30 and 40 >= $p.age;   Range Filter Filter; Person @index(age), sorted
            $p.name starts_with $s;         Range Filter;  Person @key(name), sorted
            """)
    void entersByAnIndex(String filter, String operators, String index) {
        String read = "match { $p: Person " + filter + " } return { $p.note }";

        assertThat(operators(read)).isEqualTo(operators);
        assertThat(explain(read))
                .filteredOn(line -> line.node().equals("Index"))
                .extracting(Explain.Line::detail)
                .containsExactly(index);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            $p: Person $p.note = $s;                           $p.name;   Scan Filter
            $p: Person $p.age != 3;                            $p.name;   Scan Filter
            $p knows $q $q.name = $s;                          $p.name;   Lookup Expand
            $p: Person $c: City $p.email = $c.name;            $p.name;   Scan Lookup
            $p: Person $c: City $p.desk = $c.size;             $p.name;   Scan HashJoin Scan
            $p knows $q $q knows $p $p.name = $s;              $q.name;   Lookup Expand Connect
            $p $e:knows $q $e.since = 3;                       $p.name;   Lookup Endpoint
            $p $e:knows $q;                                    sum($e.weight); Scan Aggregate
            $p $e:knows $q;                                    count($q); CountEntities Aggregate
            $p: Person;                                        count($p.name); CountEntities Aggregate
            $p knows $q $q knows $r $p.name = $s;              count($r); Lookup Expand CountNeighbours Aggregate
            $p knows $q $q knows $r;                           count($r); Scan CountNeighbours CountNeighbours Aggregate
            $p: Person not { $p knows $_ };                    $p.name;   Scan Apply CountNeighbours
            $p: Person not { $c: City $c.size = $p.desk };     $p.name;   Scan Apply HashJoin Scan
            """)
    void choosesOperators(String match, String items, String operators) {
        assertThat(operators("match { " + match + " } return { " + items + " }"))
                .isEqualTo(operators);
    }

    @Test
    void countsLongPathsInTimeThatFollowsTheEdges() {
        String read = "match { $a knows $b $b knows $c $c knows $d $d knows $e $e knows $f } return { count($f) }";

        assertThat(operators(read)).contains("Collapse");
        assertThat(plan(read).cost()).isLessThan(50.0 * sizes.get("Knows"));
    }

    @Test
    void startsAtTheSmallerEnd() {
        String read = "match { $p livesIn $c } return { $p.name, $c.name }";
        assertThat(physical(read).getLast().detail()).startsWith("$c: City");

        sizes.put("City", 10_000_000L);
        assertThat(physical(read).getLast().detail()).startsWith("$p: Person");
    }

    @Test
    void entersAnEmptyTableByItsKey() {
        sizes.put("Person", 0L);

        assertThat(operators("match { $p: Person { name: $s } } return { $p.age }"))
                .isEqualTo("Lookup");
    }

    @Test
    void aLimitBoundsASortAndCheapensAScan() {
        String scan = "match { $p: Person } return { $p.name }";

        assertThat(operators(scan + " order { $p.note } limit 5")).isEqualTo("Scan TopK");
        assertThat(plan(scan + " limit 5").cost()).isLessThan(plan(scan).cost() / 1000);
    }

    @Test
    void theOrderOfClausesChangesNothing() {
        List<String> pool = List.of(
                "$a knows $b",
                "$b knows $c",
                "$c <knows>{1,2} $a",
                "$c $e:knows $d",
                "$d livesIn $x",
                "$a livesIn $y",
                "$x.size = $y.size",
                "$b.age > 30",
                "$d.note = $s",
                "$c.email = $s",
                "$a.desk = $d.desk",
                "not { $b livesIn $_ }",
                "count { $d knows $_ } > 2");
        Random random = new Random(7);
        for (int round = 0; round < 30; round++) {
            List<String> clauses = new ArrayList<>(
                    pool.stream().filter(_ -> random.nextInt(4) > 0).toList());
            String items = random.nextBoolean() ? "count($a)" : "$a.name";
            String read = shuffledMatch(clauses, random) + " return { " + items + " }";
            for (int shuffle = 0; shuffle < 4; shuffle++) {
                String shuffled = shuffledMatch(clauses, random) + " return { " + items + " }";

                assertThat(physical(shuffled)).as(shuffled).isEqualTo(physical(read));
            }
        }
    }

    /** The bindings come first only because a block must follow a variable that it uses. */
    private static String shuffledMatch(List<String> clauses, Random random) {
        List<String> bindings = new ArrayList<>(
                List.of("$a: Person", "$b: Person", "$c: Person", "$d: Person", "$x: City", "$y: City"));
        Collections.shuffle(bindings, random);
        Collections.shuffle(clauses, random);
        return "match { " + String.join(" ", bindings) + " " + String.join(" ", clauses) + " }";
    }

    @Test
    void plansTheLargestPatternFromItsKey() {
        String chain = IntStream.range(0, 120)
                .mapToObj(i -> "$n" + i + " knows $n" + (i + 1))
                .collect(joining(" "));

        assertThat(operators("match { " + chain + " $n60.name = $s } return { $n0.name }"))
                .isEqualTo("Lookup" + " Expand".repeat(120));
    }

    @Test
    void refusesTooManyClauses() {
        String tests = IntStream.range(0, 1025).mapToObj(i -> "$p.age != " + i).collect(joining(" "));

        assertThatThrownBy(() -> plan("match { $p: Person " + tests + " } return { $p.name }"))
                .hasMessageContaining("query_max_clauses is 1024");
    }

    @Test
    void explainsBothTreesParentsFirst() {
        assertThat(explain("match { $p: Person { name: $s } $p knows $q } return { $q.name } limit 3"))
                .map(line -> line.tree() + " " + line.depth() + " " + line.node() + " " + line.detail())
                .containsExactly(
                        "logical 0 Limit 3",
                        "logical 1 Match $p: Person, $q: Person",
                        "logical 2 Path $p Knows-> $q",
                        "logical 2 Test $p.name = $s",
                        "physical 0 Limit 3 (rows 3, cost 29)",
                        "physical 1 Expand $p Knows-> $q (rows 10, cost 95)",
                        "physical 2 Lookup $p: Person by @key(name) for $s (rows 1, cost 17)",
                        "plan null Estimate rows 3, cost 29",
                        "plan null Index Person @key(name), hash");
    }

    private static Query.Read compile(String read) {
        return (Query.Read) QueryCompiler.compile(CATALOG, "query q($s: String) { " + read + " }", null);
    }

    private Plan plan(String read) {
        Query.Read query = compile(read);
        Bindings wanted = Bindings.usedBy(query.outputs().stream()
                .map(output -> ((Query.Output.Value) output).value())
                .toList());
        return Planner.plan(query.rows(), wanted, statistics);
    }

    private List<Explain.Line> explain(String read) {
        return Explain.of(compile(read).rows(), plan(read));
    }

    private List<Explain.Line> physical(String read) {
        return explain(read).stream()
                .filter(line -> line.tree().equals("physical"))
                .toList();
    }

    /** In the order in which they run, each followed by its inner plan. */
    private String operators(String read) {
        return String.join(" ", operators(plan(read)));
    }

    private static List<String> operators(Plan plan) {
        List<String> names = new ArrayList<>();
        for (Plan.Stage stage : plan.stages()) {
            names.add(Explain.name(stage.operation()));
            if (stage.operation() instanceof Operation.Apply apply) {
                names.addAll(operators(apply.subquery()));
            } else if (stage.operation() instanceof Operation.Join join) {
                names.addAll(operators(join.build()));
            }
        }
        return names;
    }
}
