package omnigraph.storage.paged;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.SortedMap;
import java.util.TreeMap;
import omnigraph.compiler.error.GraphException;
import omnigraph.storage.paged.Page.Item;
import omnigraph.storage.store.ObjectStore;
import org.jspecify.annotations.Nullable;

/** Bytes by key, in the natural order of strings. Thread-safe. Maps derived from one another share one page cache. */
public final class PagedMap {
    /** Where the pages of all maps lie. */
    public static final String FOLDER = "checkpoints/pages/";

    /** A key is stored in at most 65,535 bytes, and a character takes up to three. */
    public static final int MAX_KEY_CHARS = 16_384;

    private final Pages pages;
    private final @Nullable Address root;

    private PagedMap(Pages pages, @Nullable Address root) {
        this.pages = pages;
        this.root = root;
    }

    public static PagedMap empty(ObjectStore store) {
        return at(store, "");
    }

    /** The map whose {@link #root()} this is. Reads nothing yet. */
    public static PagedMap at(ObjectStore store, String root) {
        return new PagedMap(new Pages(store), null).at(root);
    }

    /** Another map of the same store, which shares this one's cache. */
    public PagedMap at(String otherRoot) {
        return new PagedMap(pages, otherRoot.isEmpty() ? null : Address.parse(otherRoot));
    }

    /** A short text that names this map for ever. */
    public String root() {
        return root == null ? "" : root.toString();
    }

    public byte @Nullable [] get(String key) {
        if (root == null) {
            return null;
        }
        Page page = pages.read(root);
        while (!page.isLeaf()) {
            page = pages.child(page.items().get(page.route(key)));
        }
        int found = page.search(key);
        return found < 0 ? null : pages.value(page.items().get(found));
    }

    /** This map with the changes, in which null removes a key. The result is durable. */
    public PagedMap with(SortedMap<String, byte @Nullable []> changes) {
        // The caller's map may have another order, or be a view that refuses keys outside its range.
        SortedMap<String, byte @Nullable []> sorted = new TreeMap<>();
        sorted.putAll(changes);
        for (String key : sorted.keySet()) {
            if (key.length() > MAX_KEY_CHARS) {
                throw GraphException.limitExceeded("checkpoint_key_max_chars", MAX_KEY_CHARS, key.length());
            }
        }
        return sorted.isEmpty() ? this : new PagedMap(pages, Revision.write(pages, root, sorted));
    }

    /** The entries whose keys are {@code first} or later, in order, read as they are reached. */
    public Iterable<Map.Entry<String, byte[]>> from(String first) {
        return () -> new Cursor(first);
    }

    private final class Cursor implements Iterator<Map.Entry<String, byte[]>> {
        private record Level(boolean isLeaf, Iterator<Item> remaining) {}

        private final String first;
        private final Deque<Level> path = new ArrayDeque<>();

        Cursor(String first) {
            this.first = first;
            if (root != null) {
                enter(pages.read(root));
            }
        }

        @Override
        public boolean hasNext() {
            while (!path.isEmpty()) {
                Level level = path.getFirst();
                if (!level.remaining().hasNext()) {
                    path.pop();
                } else if (level.isLeaf()) {
                    return true;
                } else {
                    enter(pages.child(level.remaining().next()));
                }
            }
            return false;
        }

        @Override
        public Map.Entry<String, byte[]> next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            Item item = path.getFirst().remaining().next();
            return Map.entry(item.key(), pages.value(item));
        }

        private void enter(Page page) {
            List<Item> items = page.items();
            int start = page.isLeaf() ? page.ceiling(first) : page.route(first);
            path.push(new Level(page.isLeaf(), items.listIterator(start)));
        }
    }
}
