package omnigraph.compiler.type;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.ir.Expr;
import omnigraph.compiler.ir.Parameters;
import omnigraph.compiler.type.ValueType.ListOf;
import omnigraph.compiler.type.ValueType.VectorOf;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValuesTest {
    @Test
    void integersAreRangeChecked() {
        assertThat(Values.fromJson("-2147483648", Scalar.I32)).isEqualTo((long) Integer.MIN_VALUE);
        assertThat(Values.fromJson(new BigInteger("18446744073709551615"), Scalar.U64))
                .isEqualTo(-1L);
        assertRefused(Scalar.I32, 1L << 31, 1.0, "1.0", "+1", "", "٣", true);
        assertRefused(Scalar.U32, -1, 1L << 32);
        assertRefused(Scalar.I64, "9223372036854775808");
        assertRefused(Scalar.U64, -1, "18446744073709551616");
    }

    @Test
    void floatsAreFiniteAndRoundOnce() {
        assertThat(Values.fromJson(3, Scalar.F64)).isEqualTo(3.0);
        assertThat(Values.fromJson(7.038531e-26, Scalar.F32)).isEqualTo((double) 7.038531e-26f);
        assertRefused(Scalar.F32, 1e39, "1.5");
        assertRefused(Scalar.F64, Double.NaN, Double.POSITIVE_INFINITY);
    }

    @ParameterizedTest
    @CsvSource({
        "0.99, F32, 0.99, 0.99",
        "3, F64, 3.0, 3",
        "-0.0, F64, -0.0, 0",
        "12345678, F64, 12345678.0, 12345678",
        "0.0001, F32, 0.0001, 0.0001",
        "1e20, F64, 1.0e20, 100000000000000000000",
        "1.5e-7, F64, 1.5e-7, 0.00000015"
    })
    void floatsAreWrittenAtTheirOwnWidth(double given, Scalar type, String output, String inAnId) {
        double stored = (Double) Values.fromJson(given, type);

        assertThat(Floats.format(stored, type)).isEqualTo(output);
        assertThat(Floats.plain(stored, type)).isEqualTo(inAnId);
    }

    @Test
    void aDateIsNeverGuessedOrMoved() {
        long day = LocalDate.of(2024, 1, 1).toEpochDay();

        assertThat(Values.fromRecord(19723, Scalar.DATE)).isEqualTo(day);
        assertThat(Values.fromJson("2024-01-01T00:00:00.000+09:00", Scalar.DATE))
                .isEqualTo(day);
        assertThatThrownBy(() -> Values.fromJson(19723, Scalar.DATE)).hasMessage("expected Date, found 19723");
        assertRefused(
                Scalar.DATE,
                19723.0,
                true,
                "2024-01-01T23:00:00-05:00",
                "2024-01-01T00:00:00.0001",
                "2023-02-29",
                "2024-1-1",
                "2024-00-10",
                Long.MAX_VALUE);
    }

    @ParameterizedTest
    @CsvSource({
        "2031-03-09, 2031-03-09T00:00:00",
        "2031-03-09 08:00, 2031-03-09T08:00:00",
        "2031-03-09T08:00:00.25Z, 2031-03-09T08:00:00.250",
        "2031-03-09T00:30:00+0100, 2031-03-08T23:30:00",
        "1969-12-31T23:59:59.999999-01:30, 1970-01-01T01:29:59.999"
    })
    void dateTimesAreReadInEverySpelling(String given, String written) {
        assertThat(Temporals.formatDateTime(Temporals.parseDateTime(given))).isEqualTo(written);
    }

    @Test
    void dateTimesAgreeWithTheJdk() {
        long first = Instant.parse("0000-01-01T00:00:00Z").toEpochMilli();
        long end = Instant.parse("9999-12-31T23:59:59.999Z").toEpochMilli();
        new Random(1).longs(2_000, first, end).forEach(millis -> {
            String expected = Instant.ofEpochMilli(millis).toString();
            assertThat(Temporals.formatDateTime(millis) + "Z").isEqualTo(expected);
            assertThat(Temporals.parseDateTime(expected)).isEqualTo(millis);
        });
        assertRefused(
                Scalar.DATE_TIME,
                end + 1,
                Instant.MAX,
                "2031-03-09T24:00",
                "2031-03-09T08:00:00Zx",
                "2031-03-09T08:00:00.");
    }

    @Test
    void textMustBeUnicode() {
        assertThat(Values.fromJson("a😀", Scalar.STRING)).isEqualTo("a😀");
        assertRefused(Scalar.STRING, "a\uD83D", "\uDE00a", "\uDE00\uD83D", 1);
    }

    @Test
    void listsVectorsAndBlobs() {
        assertThat(Values.fromJson(List.of(1, "2"), new ListOf(Scalar.I32))).isEqualTo(List.of(1L, 2L));
        assertThat(Values.fromJson(List.of(1, 0.5), new VectorOf(2))).isEqualTo(new float[] {1, 0.5f});
        assertThat(Values.fromJson("base64:AQI=", Scalar.BLOB))
                .isEqualTo(new BlobValue.Inline(ByteBuffer.wrap(new byte[] {1, 2})));
        assertThat(Values.fromJson("s3://b/k", Scalar.BLOB)).isEqualTo(new BlobValue.External("s3://b/k"));
        assertRefused(new ListOf(Scalar.I32), Arrays.asList(1, null), List.of(List.of(1)), 1);
        assertRefused(new VectorOf(2), List.of(1), Arrays.asList(1, null), new float[] {0, Float.NaN});
        assertRefused(Scalar.BLOB, "base64:*");
    }

    @Test
    void conversionKnowsThatU64IsUnsigned() {
        assertThat(Values.convert(List.of(-1L), new ListOf(Scalar.U64), new ListOf(Scalar.F64)))
                .isEqualTo(List.of(0x1p64));
        assertThatThrownBy(() -> Values.convert(-1L, Scalar.U64, Scalar.I64))
                .hasMessage("18446744073709551615 is out of range for I64");
    }

    @Test
    void parametersAreBoundByNameAndNamedInErrors() {
        var declared =
                List.of(new Expr.Parameter(0, "a", Scalar.I32, false), new Expr.Parameter(1, "b", Scalar.DATE, true));

        assertThat(Parameters.bind(declared, Map.of("a", 1, "undeclared", 2))).containsExactly(1L, null);
        assertThatThrownBy(() -> Parameters.bind(declared, new HashMap<>()))
                .hasMessage("parameter 'a' (I32) is required");
        assertThatThrownBy(() -> Parameters.bind(declared, Map.of("a", "x")))
                .hasMessage("parameter 'a': expected I32, found \"x\"");
    }

    private static void assertRefused(ValueType type, Object... raws) {
        for (Object raw : raws) {
            assertThatThrownBy(() -> Values.fromRecord(raw, type), "%s as %s", raw, type)
                    .isInstanceOf(GraphException.class);
        }
    }
}
