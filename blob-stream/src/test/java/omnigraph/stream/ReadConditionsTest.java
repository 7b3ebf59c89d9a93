package omnigraph.stream;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadConditionsTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bytes=0-0                      | 100 | part 0 1
            bytes=10-19                    | 100 | part 10 20
            BYTES=007-9                    | 100 | part 7 10
            bytes=90-                      | 100 | part 90 100
            bytes=0-                       | 100 | part 0 100
            bytes=-10                      | 100 | part 90 100
            bytes=-101                     | 100 | part 0 100
            bytes=99-100                   | 100 | part 99 100
            bytes=1-9223372036854775807    | 100 | part 1 100
            bytes=1-18446744073709551617   | 100 | part 1 100
            bytes=-18446744073709551617    | 100 | part 0 100
            bytes=4294967296-4294967297    | 68719476736 | part 4294967296 4294967298
            bytes=100-                     | 100 | unsatisfiable 100 100
            bytes=100-109                  | 100 | unsatisfiable 100 110
            bytes=-0                       | 100 | unsatisfiable 100 100
            bytes=18446744073709551617-    | 100 | unsatisfiable 9223372036854775807 9223372036854775807
            bytes=0-0                      | 0   | unsatisfiable 0 1
            bytes=0-                       | 0   | unsatisfiable 0 0
            bytes=-1                       | 0   | unsatisfiable 0 0
            bytes=0-1,5-6                  | 100 | whole
            bytes=200-,300-                | 100 | whole
            bytes=9-1                      | 100 | whole
            bytes=-                        | 100 | whole
            bytes=                         | 100 | whole
            bytes=5                        | 100 | whole
            bytes=--5                      | 100 | whole
            bytes=+1-2                     | 100 | whole
            bytes=1 - 2                    | 100 | whole
            bytes=a-b                      | 100 | whole
            bytes=١-٢                      | 100 | whole
            0-1                            | 100 | whole
            lines=0-1                      | 100 | whole
            """)
    void ranges(String range, long length, String expected) {
        assertThat(describe(new ReadConditions(false, null, null, null, range).evaluate("e", length)))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # head | If-Match   | If-None-Match | If-Range | Range      | answer
            false |             |               |          |            | whole
            false | "e"         |               |          | bytes=1-2  | part 1 3
            false | *           |               |          |            | whole
            false | "a,b" ,,"e" |               |          |            | whole
            false | "x"         | "e"           |          | bytes=500- | precondition failed
            true  | "x"         |               |          |            | precondition failed
            false | W/"e"       |               |          |            | precondition failed
            false | e           |               |          |            | precondition failed
            false | "e" "x"     |               |          |            | precondition failed
            false | "e", *      |               |          |            | precondition failed
            false | "e", W/     |               |          |            | precondition failed
            false | "e"         | "e"           |          | bytes=500- | not modified
            false |             | "x", W/"e"    |          |            | not modified
            true  |             | *             |          |            | not modified
            false |             | "x"           |          | bytes=1-2  | part 1 3
            false |             | "e            |          |            | whole
            true  |             |               | "e"      | bytes=500- | description
            false |             |               | "e"      | bytes=1-2  | part 1 3
            false |             |               | "e"      |            | whole
            false |             |               | "x"      | bytes=500- | whole
            false |             |               | W/"e"    | bytes=1-2  | whole
            false |             |               | *        | bytes=1-2  | whole
            false |             |               | Thu, 01 Jan 2026 00:00:00 GMT | bytes=1-2 | whole
            """)
    void conditionsApplyInOrder(
            boolean head, String ifMatch, String ifNoneMatch, String ifRange, String range, String expected) {
        assertThat(describe(new ReadConditions(head, ifMatch, ifNoneMatch, ifRange, range).evaluate("e", 100)))
                .isEqualTo(expected);
    }

    private static String describe(Answer answer) {
        return switch (answer) {
            case Answer.PreconditionFailed _ -> "precondition failed";
            case Answer.NotModified _ -> "not modified";
            case Answer.Description _ -> "description";
            case Answer.Whole _ -> "whole";
            case Answer.Part(long start, long end) -> "part " + start + " " + end;
            case Answer.Unsatisfiable(long start, long end) -> "unsatisfiable " + start + " " + end;
        };
    }
}
