package omnigraph.graph;

import static java.util.stream.Collectors.joining;
import static omnigraph.compiler.error.ErrorCode.CONSTRAINT_VIOLATED;
import static omnigraph.compiler.error.ErrorCode.INVALID_INPUT;
import static omnigraph.graph.load.LoadMode.APPEND;
import static omnigraph.graph.load.LoadMode.UPSERT;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(booleans = {false, true})
class UpsertTest extends GraphFixture {
    private static final String PARTS = "match { $p: Part } return { $p.code, $p.name, $p.stock, $p.bin }";

    @Parameter
    boolean inFiles;

    @BeforeEach
    void seed() {
        create("""
                node Part { code: String @key  name: String  stock: I32?  bin: String? @unique  @range(stock, 0..) }
                edge Fits: Part -> Part { note: String  rank: I32? }
                """, GraphOptions.defaults().withUpkeep(inFiles ? 1 : 4 << 20, 1 << 20));
        load(APPEND, """
                {'type':'Part','data':{'code':'a','name':'axle','stock':1,'bin':'x'}}
                {'type':'Part','data':{'code':'b','name':'bolt','stock':2,'bin':'y'}}
                {'edge':'Fits','id':'f','from':'a','to':'b','data':{'note':'snug'}}
                """);
    }

    @Test
    void setsWhatIsGivenClearsANullAndCreatesWhatIsMissing() {
        load(UPSERT, """
                {'type':'Part','data':{'code':'b','bin':null}}
                {'type':'Part','data':{'code':'c','name':'cog','bin':'y'}}
                {'type':'Part','data':{'code':'a','stock':7}}
                {'edge':'Fits','id':'f','from':'a','to':'c','data':{'rank':3}}
                """);

        assertThat(rows(PARTS)).containsExactly("a axle 7 x", "b bolt 2", "c cog y");
        assertThat(rows("match { $a $f:fits $b } return { $b.code, $f.note, $f.rank }"))
                .containsExactly("c snug 3");
    }

    @Test
    void aNewEntityNeedsItsRequiredProperties() {
        String known = "{'type':'Part','data':{'code':'a'}}\n";
        String unknown = "{'type':'Part','data':{'code':'c'}}";
        refused(
                CONSTRAINT_VIOLATED,
                "line 2: Part.name is required, since there is no Part \"c\"",
                () -> load(UPSERT, known + unknown));
        refused(CONSTRAINT_VIOLATED, "line 1: Part.name is required", () -> load(UPSERT, unknown));
        refused(
                CONSTRAINT_VIOLATED,
                "line 2: Fits.note is required",
                () -> load(UPSERT, known + "{'edge':'Fits','from':'a','to':'b'}"));
    }

    @Test
    void everyOtherRuleStillHolds() {
        String record = "{'type':'Part','data':{'code':'a',%s}}\n";
        refused(
                CONSTRAINT_VIOLATED,
                "line 1: Part.name is required",
                () -> load(UPSERT, record.formatted("'name':null")));
        refused(CONSTRAINT_VIOLATED, "line 1: Part.stock is -1", () -> load(UPSERT, record.formatted("'stock':-1")));
        refused(
                CONSTRAINT_VIOLATED,
                "line 1: Part \"a\" breaks @unique(bin)",
                () -> load(UPSERT, record.formatted("'bin':'y'")));
        refused(
                CONSTRAINT_VIOLATED,
                "line 1: Part.code is required",
                () -> load(UPSERT, "{'type':'Part','data':{'stock':1}}"));
        refused(
                INVALID_INPUT,
                "is also on line 1",
                () -> load(UPSERT, record.formatted("'stock':1").repeat(2)));
    }

    @Test
    void eachOfManyRecordsInAnyOrderMeetsItsOwnEntity() {
        int count = 6_000;
        load(
                APPEND,
                IntStream.range(0, count)
                        .mapToObj(n -> "{'type':'Part','data':{'code':'p" + n + "','name':'n" + n + "'}}\n")
                        .collect(joining()));
        reopen(GraphOptions.defaults().withUpkeep(inFiles ? 1 : 4 << 20, 1 << 20));

        load(
                UPSERT,
                IntStream.range(0, count)
                        .map(n -> n * 7 % count)
                        .mapToObj(n -> "{'type':'Part','data':{'code':'p" + n + "','stock':" + n + "}}\n")
                        .collect(joining()));

        assertThat(rows(PARTS).stream().skip(2))
                .isEqualTo(IntStream.range(0, count)
                        .mapToObj(n -> "p" + n + " n" + n + " " + n)
                        .sorted()
                        .toList());
    }
}
