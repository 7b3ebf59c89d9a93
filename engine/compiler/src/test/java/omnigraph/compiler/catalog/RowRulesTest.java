package omnigraph.compiler.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import omnigraph.compiler.migration.MigrationPlanner;
import omnigraph.compiler.schema.CompiledSchema;
import omnigraph.compiler.schema.SchemaCompiler;
import org.junit.jupiter.api.Test;

/** The ids that rows get, and the rules that they must meet. */
class RowRulesTest {
    @Test
    void aSingleKeyIsItsOwnText() {
        assertThat(id("node N { k: String @key }", "a\"b")).isEqualTo("a\"b");
        assertThat(id("node N { k: U64 @key }", -1L)).isEqualTo("18446744073709551615");
        assertThat(id("node N { k: F32 @key }", (double) 0.1f)).isEqualTo("0.1");
        assertThat(id("node N { k: Date @key }", -3L)).isEqualTo("-3");
        assertThatThrownBy(() -> id("node N { k: Bool @key }", (Object) null)).hasMessage("N.k is required");
    }

    @Test
    void compositeKeysFollowTheEndpointsInOrderOfName() {
        assertThat(id("node N { z: String  a: I32  @key(z, a) }", "é\"\n\u0001", 7L))
                .isEqualTo("[\"7\",\"é\\\"\\n\\u0001\"]");
        assertThat(id("node N {}  edge E: N -> N { a: Bool  @key(a, @dst, @src) }", "s", "t", true))
                .isEqualTo("[\"s\",\"t\",\"true\"]");
    }

    @Test
    void oldSpellingsOfDatesAndFloatsAreRecognised() {
        EntityType type = type("node N { a: String  b: Date  c: F32  @key(a, b, c) }");
        Object[] row = {null, "1.0\"", 19723L, 2.0};

        assertThat(EntityIds.isSpellingOf(type, row, "[\"1.0\\\"\",\"2024-01-01\",\"2.0\"]"))
                .isTrue();
        assertThat(EntityIds.isSpellingOf(type, row, "[\"1.0\\\"\",\"2024-01-02\",\"2.0\"]"))
                .isFalse();
        assertThat(EntityIds.canonical(type, "[\"cut")).isEqualTo("[\"cut");
        assertThat(EntityIds.canonical(type("node N { k: F64 @key }"), "NaN")).isEqualTo("NaN");
        assertThat(EntityIds.canonical(type("node N { k: I32 @key }"), "007")).isEqualTo("007");
    }

    @Test
    void aRenameChangesNeitherIdentitiesNorIds() {
        CompiledSchema before = SchemaCompiler.compile("node N { a: String  b: String  @key(a, b) }");
        String source = "node M @rename_from(\"N\") { z: String @rename_from(\"a\")  b: String  @key(b, z) }";

        Identities identities = migrate(before, source).identities();
        EntityType renamed = SchemaCompiler.restore(source, identities).nodes().getFirst();

        assertThat(identities.ids().values())
                .containsExactlyElementsOf(before.identities().ids().values());
        assertThat(EntityIds.derive(renamed, new Object[] {null, "first", "second"}))
                .isEqualTo("[\"first\",\"second\"]");
    }

    @Test
    void aNameThatIsDroppedAndAddedAgainIsNew() {
        CompiledSchema first = SchemaCompiler.compile("node N { a: I32? }");

        CompiledSchema third = migrate(migrate(first, "node N {}"), "node N { a: I32? }");

        assertThat(third.identities().ids().get("node:N"))
                .isEqualTo(first.identities().ids().get("node:N"));
        assertThat(third.identities().ids().get("node:N.a"))
                .isNotIn(first.identities().ids().values());
    }

    @Test
    void anInterfaceBringsItsConstraints() {
        assertThat(id("interface I { k: String @key }  node N implements I { a: I32 }", 1L, "x"))
                .isEqualTo("x");
    }

    @Test
    void valueRulesNameTheProperty() {
        EntityType type = type(
                "node N { e: enum(b, a)  f: F32?  l: [U64]?  s: String?  @range(f, ..0.1)  @range(l, 1..)  @check(s, \"^a\") }");

        ValueRules.check(type, new Object[] {null, "a", (double) 0.1f, List.of(1L, -1L), "ab"});
        ValueRules.check(type, new Object[] {null, "b", null, null, null});
        assertBreaks(type, "N.e is required", null, null, null, null, null);
        assertBreaks(type, "N.e is \"c\", which is not in enum(a, b)", null, "c", null, null, null);
        assertBreaks(type, "N.f is 0.2, which is outside @range(f, ..0.1)", null, "a", (double) 0.2f, null, null);
        assertBreaks(type, "N.l is 0, which is outside @range(l, 1..)", null, "a", null, List.of(1L, 0L), null);
        assertBreaks(type, "N.s is \"ba\", which fails @check(s, \"^a\")", null, "a", null, null, "ba");
    }

    private static void assertBreaks(EntityType type, String message, Object... row) {
        assertThatThrownBy(() -> ValueRules.check(type, row)).hasMessage(message);
    }

    private static CompiledSchema migrate(CompiledSchema accepted, String source) {
        var plan = MigrationPlanner.plan(accepted.catalog(), accepted.identities(), source);
        plan.requireSupported();
        return plan.schema();
    }

    private static String id(String schema, Object... values) {
        Object[] row = new Object[values.length + 1];
        System.arraycopy(values, 0, row, 1, values.length);
        return EntityIds.derive(type(schema), row);
    }

    private static EntityType type(String schema) {
        return SchemaCompiler.compile(schema).catalog().types().getLast();
    }
}
