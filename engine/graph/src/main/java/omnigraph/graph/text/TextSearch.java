package omnigraph.graph.text;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import omnigraph.compiler.catalog.Property;
import omnigraph.graph.search.Arm;
import omnigraph.graph.search.Hits;
import omnigraph.graph.search.Matches;
import omnigraph.graph.search.Meter;
import omnigraph.graph.table.FileRows;
import omnigraph.graph.table.Stretch;
import omnigraph.graph.table.TableReader;
import org.apache.lucene.util.FixedBitSet;
import org.jspecify.annotations.Nullable;

/** One query's search of one property of one table. As an {@link Arm} it ranks by BM25. */
public record TextSearch(TableReader reader, Property column, TextQuery query, Meter meter) implements Arm {

    /** A bit for each row that matches, live or not. */
    public FixedBitSet matching() {
        int rows = reader.table().rowLimit();
        meter.allocate(rows / Byte.SIZE);
        meter.work(rows / Long.SIZE / 4);
        FixedBitSet matching = new FixedBitSet(rows);
        try {
            for (Part part : parts()) {
                part.mark(query, matching);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return matching;
    }

    @Override
    public void search(Matches matches, Hits hits) {
        List<Part> parts = parts();
        Shortlist shortlist = new Shortlist(reader.table(), matches, hits);
        try {
            Bm25 formula = formula(parts);
            for (Part part : parts) {
                part.score(formula, shortlist);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        shortlist.flush();
    }

    private Bm25 formula(List<Part> parts) throws IOException {
        long values = 0;
        long length = 0;
        for (Part part : parts) {
            values += part.values();
            length += part.length();
        }
        Map<String, Double> idfs = new LinkedHashMap<>();
        for (String term : query.terms()) {
            long holders = 0;
            for (Part part : parts) {
                holders += part.holders(term);
            }
            if (holders > 0) {
                idfs.put(term, Bm25.idf(values, holders));
            }
        }
        return new Bm25(idfs, (double) length / (double) values);
    }

    private List<Part> parts() {
        List<Part> parts = new ArrayList<>();
        if (!query.terms().isEmpty()) {
            List<Stretch> stretches = reader.table().stretches();
            addFiles(stretches.getLast(), parts);
            for (Stretch stretch : stretches.reversed().subList(1, stretches.size())) {
                parts.add(RecentText.of(stretch, reader, column, meter));
            }
        }
        return parts;
    }

    private void addFiles(Stretch version, List<Part> parts) {
        List<FileRows> files = reader.table().fileRows();
        List<TextIndex> indexes = indexes(files);
        Deleted[] deleted = version.derive(
                column,
                Deleted[].class,
                meter.blocking(),
                () -> files.stream()
                        .map(file -> new Deleted(version, file, indexes.get(file.position()), meter))
                        .toArray(Deleted[]::new));
        for (FileRows file : files) {
            parts.add(new StoredText(file, indexes.get(file.position()), deleted[file.position()], meter));
        }
    }

    /** Asks for all before it waits for any, so that missing ones are built side by side. */
    private List<TextIndex> indexes(List<FileRows> files) {
        List<@Nullable TextIndex> ready = new ArrayList<>();
        for (FileRows file : files) {
            ready.add(file.index(TextIndex.KIND, column).ifBuilt(meter.blocking()));
        }
        List<TextIndex> all = new ArrayList<>();
        for (FileRows file : files) {
            TextIndex index = ready.get(file.position());
            all.add(
                    index != null
                            ? index
                            : file.index(TextIndex.KIND, column).await(meter.blocking(), meter::checkWanted));
        }
        return all;
    }
}
