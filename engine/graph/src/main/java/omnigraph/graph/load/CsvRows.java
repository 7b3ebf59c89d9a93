package omnigraph.graph.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import com.google.common.base.Utf8;
import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;

/** Splits a chunk of CSV into fields, and stands for one row at a time. */
final class CsvRows extends AbstractBaseCsvCallbackHandler<CsvRows> {
    /** Further fields are counted and not kept. No type has as many columns. */
    private static final int MAX_FIELDS = 1 << 16;

    private static final char UNDECODABLE = '\uFFFD';

    private final Input.Chunk chunk;
    private final BooleanSupplier isUtf8;
    private final char delimiter;
    private final long recordMaxBytes;
    private final List<String> fields = new ArrayList<>();
    private long length;
    private boolean blank;
    private boolean spaceBeforeQuote;
    private boolean hasReplacement;

    CsvRows(Input.Chunk chunk, char delimiter, long recordMaxBytes) {
        this.chunk = chunk;
        this.isUtf8 = Suppliers.memoize(() -> Utf8.isWellFormed(chunk.bytes(), chunk.from(), chunk.length()))::get;
        this.delimiter = delimiter;
        this.recordMaxBytes = recordMaxBytes;
    }

    /** Passes on each row that is not blank, up to the first that is refused. */
    void readInto(Batch batch, Consumer<CsvRows> action) {
        var rows = CsvReader.builder()
                .fieldSeparator(delimiter)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .allowUnclosedQuote(false)
                .maxBufferSize(Integer.MAX_VALUE - Long.BYTES) // The chunk's size bounds a field.
                .build(this, new InputStreamReader(chunk.open(), UTF_8));
        try {
            for (CsvRows row : rows) {
                if (!blank) {
                    check();
                    action.accept(row);
                }
            }
            batch.endAt(line());
        } catch (GraphException failure) {
            batch.failAt(line(), failure);
        } catch (CsvParseException failure) {
            if (failure.getCause() instanceof Error error) {
                throw error;
            }
            String problem = "not valid CSV: a quoted field is left open, or text follows its closing quote; "
                    + "a quote inside quotes is written twice";
            batch.failAt(line(), new GraphException(ErrorCode.INVALID_INPUT, problem, failure));
        }
    }

    int line() {
        return (int) getStartingLineNumber();
    }

    int width() {
        return getFieldCount();
    }

    char delimiter() {
        return delimiter;
    }

    /** Valid until the next row. */
    List<String> all() {
        return fields;
    }

    private void check() {
        if (length > recordMaxBytes) {
            throw RecordLimit.exceeded(recordMaxBytes, length);
        }
        if (hasReplacement && !isUtf8.getAsBoolean()) {
            throw GraphException.invalidInput(Input.NOT_UTF8);
        }
        if (spaceBeforeQuote) {
            throw GraphException.invalidInput("not valid CSV: a space comes before an opening quote");
        }
    }

    @Override
    protected void handleBegin(long startingLineNumber) {
        fields.clear();
        length = 0;
        blank = true;
        spaceBeforeQuote = false;
        hasReplacement = false;
    }

    @Override
    protected void handleField(int index, char[] chars, int offset, int count, boolean quoted) {
        String field = count == 0 ? "" : new String(chars, offset, count);
        length += count;
        hasReplacement |= field.indexOf(UNDECODABLE) >= 0;
        blank = blank && field.isBlank();
        spaceBeforeQuote |= !quoted
                && count > 0
                && chars[offset] == ' '
                && field.stripLeading().startsWith("\"");
        if (index < MAX_FIELDS) {
            fields.add(field);
        }
    }

    @Override
    protected CsvRows buildRecord() {
        return this;
    }
}
