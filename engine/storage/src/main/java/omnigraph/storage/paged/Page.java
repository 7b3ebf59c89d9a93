package omnigraph.storage.paged;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** A node of the tree, sorted by key. A leaf's items are values; another page's are its children, by their first keys. */
record Page(boolean isLeaf, List<Item> items) {
    private static final int NOT_INLINE = -1;

    sealed interface Item {
        String key();

        /** About how much of a page it takes. */
        default int bytes() {
            int rest = switch (this) {
                case Inline inline -> inline.value().length;
                case Link _ -> Address.BYTES;
            };
            return 2 * Short.BYTES + key().length() + rest;
        }
    }

    @SuppressWarnings("ArrayRecordComponent") // Never changed or compared, and copied for callers.
    record Inline(String key, byte[] value) implements Item {}

    /** A child page, or in a leaf a large value. */
    record Link(String key, Address address) implements Item {}

    static Page decode(ByteBuffer body) {
        var in = new DataInputStream(new ByteArrayInputStream(body.array(), body.arrayOffset(), body.limit()));
        try {
            boolean isLeaf = in.readBoolean();
            List<Item> items = new ArrayList<>();
            for (int left = in.readInt(); left > 0; left--) {
                String key = in.readUTF();
                int length = in.readShort();
                items.add(
                        length == NOT_INLINE
                                ? new Link(key, Address.readFrom(in))
                                : new Inline(key, in.readNBytes(length)));
            }
            return new Page(isLeaf, items);
        } catch (IOException e) {
            throw new UncheckedIOException("a page that passed its checksum is malformed", e);
        }
    }

    byte[] encode() {
        var bytes = new ByteArrayOutputStream(
                1 + Integer.BYTES + items.stream().mapToInt(Item::bytes).sum());
        try (var out = new DataOutputStream(bytes)) {
            out.writeBoolean(isLeaf);
            out.writeInt(items.size());
            for (Item item : items) {
                out.writeUTF(item.key());
                switch (item) {
                    case Inline(String _, byte[] value) -> {
                        out.writeShort(value.length);
                        out.write(value);
                    }
                    case Link(String _, Address address) -> {
                        out.writeShort(NOT_INLINE);
                        address.writeTo(out);
                    }
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    /** As {@link Collections#binarySearch}. */
    int search(String key) {
        return Collections.binarySearch(items, new Inline(key, new byte[0]), Comparator.comparing(Item::key));
    }

    /** The first item whose key is this one or later. */
    int ceiling(String key) {
        int found = search(key);
        return found < 0 ? ~found : found;
    }

    /** The child in which a key belongs. */
    int route(String key) {
        int found = search(key);
        return found < 0 ? Math.max(~found - 1, 0) : found;
    }
}
