package omnigraph.compiler.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RustRegexTest {
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            ^\\d+$                    ; 12٣      ; 1a
            ^\\w+$                    ; größe_語 ; a-b
            (?i)^\\w\\W$              ; É!       ; Éé
            a\\sb                     ; a\u2003b ; ab
            ^(?-u:\\w)\\w$            ; aé       ; éa
            ^[^\\W\\d]+$              ; éa       ; a1
            (?i)^[^a]$                ; b        ; A
            ^[a-z&&[^aeiou]]+$        ; xyz      ; xaz
            ^[\\w--\\d]$              ; é        ; 7
            ^[a-c~~b-d]+$             ; ad       ; b
            ^[]a-]+$                  ; ]-a      ; b
            ^[[:alpha:][:xdigit:]]+$  ; z9       ; é
            ^\\p{Greek}\\PL\\p{sc=Han}; λ1語     ; λa語
            ^\\p{Alphabetic}$         ; ß        ; 1
            (?x) ^ a \\ b{ 2 } # note ; a bb     ; abb
            ^(?<n>\\u00e9|\\x{1F600})$; 😀       ; e
            \\bcat\\b                 ; a cat    ; cats
            ^\\.\\-\\[$               ; .-[      ; a-[
            """)
    void matchesAsRustDoes(String pattern, String matching, String other) {
        Pattern compiled = RustRegex.compile(pattern);

        assertThat(compiled.matcher(matching).find()).isTrue();
        assertThat(compiled.matcher(other).find()).isFalse();
    }

    @Test
    void aDollarMatchesOnlyAtTheVeryEnd() {
        assertThat(RustRegex.compile("a$").matcher("a\n").find()).isFalse();
    }

    @Test
    void nestedRepetitionDoesNotBacktrack() {
        assertThat(RustRegex.compile("^(a+)+$")
                        .matcher("a".repeat(100_000) + "b")
                        .find())
                .isFalse();
    }

    @Test
    void theLargestProgramFitsTheStack() {
        assertThat(RustRegex.compile("^(a?){1000}(b?){1000}(c?){490}$")
                        .matcher("abc")
                        .find())
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "(a",
                "a)",
                "[a",
                "[z-a]",
                "(a)\\1",
                "(?<!a)",
                "\\Qa\\E",
                "a{",
                "a{,2}",
                "\\p{Nope}",
                "\\",
                "*",
                "\\x{110000}",
                "(a{1000}){1000}"
            })
    void refuses(String pattern) {
        assertThatThrownBy(() -> RustRegex.compile(pattern)).isInstanceOf(PatternSyntaxException.class);
    }
}
