package omnigraph.graph.simulation;

import io.vavr.collection.List;
import io.vavr.collection.TreeMap;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Map;
import java.util.function.UnaryOperator;
import omnigraph.graph.QueryRequest;
import omnigraph.graph.Snapshot;
import omnigraph.graph.blob.BlobContent;
import omnigraph.graph.blob.BlobSelector;

/**
 * All that the simulated graph holds at one commit.
 *
 * @param revision that of the schema
 * @param links sorted. They have no key, so a write that is applied twice leaves two
 */
record Model(int revision, TreeMap<String, Item> items, TreeMap<String, Long> lots, List<Link> links) {
    static final Model EMPTY = new Model(0, TreeMap.empty(), TreeMap.empty(), List.empty());

    /** {@code file} is the fingerprint of the Blob, or null. */
    record Item(long value, String file) {}

    record Link(String from, String to, long label) implements Comparable<Link> {
        @Override
        public int compareTo(Link other) {
            return toString().compareTo(other.toString());
        }
    }

    /** Each revision drops a property and adds another, and every other one has an index. */
    static String schema(int revision) {
        return """
                node Item { name: String @key  serial: String @unique  value: I64 %s  file: Blob?  extra%d: I64? }
                node Lot { name: String @key  value: I64 }
                edge Link: Item -> Item { label: I64 }
                """.formatted(revision % 2 == 0 ? "" : "@index", revision);
    }

    static BlobSelector fileOf(String item) {
        return new BlobSelector("node", "Item", item, "file");
    }

    static String fingerprint(byte[] bytes) {
        return bytes.length + " bytes #" + Arrays.hashCode(bytes);
    }

    /** Reads each item both in a scan and by its key, so that a wrong index shows. */
    static Model of(Snapshot snapshot) {
        int revision = snapshot.catalog().types().stream()
                .flatMap(type -> type.columns().stream())
                .filter(property -> property.name().startsWith("extra"))
                .mapToInt(property -> Integer.parseInt(property.name().substring("extra".length())))
                .sum();
        var items = rows(snapshot, "match { $i: Item } return { $i.name as name }")
                .map(row -> (String) row.get("name"))
                .toSortedMap(name -> name, name -> item(snapshot, name));
        var lots = rows(snapshot, "match { $l: Lot } return { $l.name as name, $l.value as value }")
                .toSortedMap(row -> (String) row.get("name"), row -> (Long) row.get("value"));
        var links = rows(snapshot, "match { $a $e:link $b } return { $a.name as a, $b.name as b, $e.label as label }")
                .map(row -> new Link((String) row.get("a"), (String) row.get("b"), (Long) row.get("label")));
        return new Model(revision, TreeMap.ofEntries(items), TreeMap.ofEntries(lots), links.sorted());
    }

    private static Item item(Snapshot snapshot, String name) {
        var byKey = QueryRequest.of(
                "query q($name: String) { match { $i: Item { name: $name } } return { $i.value as value } }",
                Map.of("name", name));
        var row = List.ofAll(snapshot.query(byKey).toList()).single();
        return new Item(
                (Long) row.get("value"),
                snapshot.openBlob(fileOf(name)).map(Model::fingerprint).orElse(null));
    }

    private static String fingerprint(BlobContent content) {
        try (InputStream bytes = content.stream()) {
            return fingerprint(bytes.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<Map<String, Object>> rows(Snapshot snapshot, String read) {
        return List.ofAll(
                snapshot.query(QueryRequest.of("query q() { " + read + " }")).toList());
    }

    Model withRevision(int next) {
        return new Model(next, items, lots, links);
    }

    Model withItem(String name, Item item) {
        return new Model(revision, items.put(name, item), lots, links);
    }

    /** The item must exist: otherwise the write should have made no commit. */
    Model change(String name, UnaryOperator<Item> change) {
        return withItem(name, change.apply(items.get(name).get()));
    }

    Model withoutItem(String name) {
        var kept = links.filter(link -> !link.from().equals(name) && !link.to().equals(name));
        return new Model(revision, items.remove(name), lots, kept);
    }

    Model withLink(Link link) {
        return new Model(revision, items, lots, links.append(link).sorted());
    }

    Model withLot(String name, long value) {
        return new Model(revision, items, lots.put(name, value), links);
    }

    /** The entities of {@code other} replace those with the same key. */
    Model merge(Model other) {
        return new Model(
                revision,
                other.items.merge(items),
                other.lots.merge(lots),
                links.appendAll(other.links).sorted());
    }

    /** Each type that has entities in {@code other} has only those. */
    Model overwrite(Model other) {
        return new Model(
                revision,
                other.items.isEmpty() ? items : other.items,
                other.lots.isEmpty() ? lots : other.lots,
                other.links.isEmpty() ? links : other.links);
    }

    /** With all that {@code source} has changed since {@code base}. It wins where both sides have. */
    Model taking(Model base, Model source) {
        return new Model(
                source.revision == base.revision ? revision : source.revision,
                taking(items, base.items, source.items),
                taking(lots, base.lots, source.lots),
                links.removeAll(base.links.removeAll(source.links))
                        .appendAll(source.links.removeAll(base.links))
                        .distinct()
                        .sorted());
    }

    private static <V> TreeMap<String, V> taking(
            TreeMap<String, V> own, TreeMap<String, V> base, TreeMap<String, V> source) {
        return source.filter((name, value) -> !base.get(name).contains(value))
                .merge(own.removeAll(base.keySet().removeAll(source.keySet())));
    }
}
