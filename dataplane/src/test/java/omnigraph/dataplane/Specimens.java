package omnigraph.dataplane;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.write.WriteOptions;

/** A graph with a property of every type: one node that has them all, and one that has none. */
final class Specimens {
    static final String SCHEMA = """
            node Specimen {
                name: String @key
                flag: Bool?  small: I32?  big: I64?  count: U32?  huge: U64?  ratio: F32?  exact: F64?
                day: Date?  at: DateTime?  grade: enum(good, poor)?
                tags: [String]?  votes: [Bool]?  days: [Date]?  shape: Vector(3)?  photo: Blob?
            }
            node Shelf { number: I64 @key  note: String?  @range(number, 0..) }
            edge Next: Shelf -> Shelf { steps: I32? }
            """;

    private static final String RECORDS = """
            {"type": "Specimen", "data": {"name": "bare"}}
            {"type": "Specimen", "media_types": {"photo": "text/plain"}, "data": {"name": "zoë 🦎", "flag": true,
             "small": -7, "big": -9007199254740993, "count": 4294967295, "huge": 18446744073709551615, "ratio": 0.99,
             "exact": 1e-300, "day": "1969-12-31", "at": "2031-03-09T08:00:00.123Z", "grade": "poor",
             "tags": ["a", "", "é"], "votes": [true, false, true], "days": [], "shape": [1, -2.5, 3],
             "photo": "base64:aGVsbG8="}}
            """;

    private Specimens() {}

    static Graph create(Path folder) {
        Graph graph = Graph.create(folder.resolve("specimens.omni"), SCHEMA, GraphOptions.defaults());
        graph.load(WriteOptions.DEFAULT, LoadMode.APPEND, new ByteArrayInputStream(RECORDS.getBytes(UTF_8)));
        return graph;
    }
}
