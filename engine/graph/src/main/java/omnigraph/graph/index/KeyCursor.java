package omnigraph.graph.index;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Moves forward through one level of a {@link KeyTree}. It starts before the first entry, and is of no more use once a
 * move has returned false.
 */
public final class KeyCursor {
    /** A tree's bytes. */
    public interface Pages {
        /** The body of the page at this offset, backed by an array. */
        ByteBuffer at(int offset);
    }

    private static final byte[] NOTHING = {};

    private final Pages pages;
    private final @Nullable KeyCursor above;
    private final KeyBuffer key = new KeyBuffer();

    private byte[] page = NOTHING;
    private int at;
    private int end;

    private boolean started;
    private int number;
    private boolean repeats;

    private KeyCursor(Pages pages, @Nullable KeyCursor above) {
        this.pages = pages;
        this.above = above;
    }

    /** A cursor over the leaves, whose numbers are rows. */
    public static KeyCursor open(Pages pages) {
        ByteBuffer header = pages.at(0);
        int height = header.getInt(Integer.BYTES);
        KeyCursor cursor = new KeyCursor(pages, null);
        if (height > 0) {
            cursor.load(header.getInt(0));
        }
        for (int level = 1; level < height; level++) {
            cursor = new KeyCursor(pages, cursor);
        }
        return cursor;
    }

    /** Uses up a new cursor to give the keys that cut its tree into runs of so many leaves. It reads none of those. */
    public List<KeyBuffer> cuts(int leaves) {
        List<KeyBuffer> cuts = new ArrayList<>();
        for (int leaf = 1; above != null && above.next(); leaf++) {
            if (leaf % leaves == 0) {
                cuts.add(KeyBuffer.of(above.key.toKey()));
            }
        }
        return cuts;
    }

    public boolean next() {
        if (at == end) {
            if (above == null || !above.next()) {
                return false;
            }
            load(above.number);
        }
        int shared = varint();
        int rest = varint();
        repeats = started && key.endsWith(shared, page, at, rest);
        if (!repeats) {
            key.replace(shared, page, at, rest);
        }
        at += rest;
        int step = varint();
        number += step >>> 1 ^ -(step & 1);
        started = true;
        return true;
    }

    /** Moves to the first entry whose key is not below {@code target}, and reads no page that it can pass over. */
    boolean seek(KeyBuffer target) {
        if (started && key.compare(target) >= 0) {
            return true;
        }
        if (above != null && (!started || above.key.compare(target) < 0)) {
            if (!above.seek(target)) {
                return false;
            }
            load(above.number);
        }
        while (next()) {
            if (!repeats && key.compare(target) >= 0) {
                return true;
            }
        }
        return false;
    }

    /** Whether the last move left the key as it was. */
    public boolean repeats() {
        return repeats;
    }

    /** Moves to the key's first entry. False if it has none. */
    public boolean find(Key wanted) {
        KeyBuffer target = KeyBuffer.of(wanted);
        return seek(target) && key.compare(target) == 0;
    }

    public int row() {
        return number;
    }

    /** It changes as the cursor moves. */
    KeyBuffer key() {
        return key;
    }

    private void load(int offset) {
        ByteBuffer body = pages.at(offset);
        page = body.array();
        at = body.arrayOffset();
        end = at + body.limit();
        number = 0;
    }

    private int varint() {
        int value = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = page[at++];
            value |= (next & 0x7F) << shift;
            if (next >= 0) {
                return value;
            }
        }
    }
}
