package omnigraph.storage.paged;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import omnigraph.storage.paged.Page.Inline;
import omnigraph.storage.paged.Page.Item;
import omnigraph.storage.paged.Page.Link;
import org.jspecify.annotations.Nullable;

/** Applies a batch of changes to a tree in one pass, writing new pages from the leaves up. */
final class Revision {
    private static final int PAGE_BYTES = 16 << 10;
    private static final int MIN_PAGE_BYTES = PAGE_BYTES / 4;

    /** A larger value lies apart, so that changing its neighbours does not copy it. */
    private static final int MAX_INLINE_BYTES = 1 << 10;

    private final Pages pages;
    private final Pages.Pack pack;

    private Revision(Pages pages, Pages.Pack pack) {
        this.pages = pages;
        this.pack = pack;
    }

    /** The new root, or null if no key is left. */
    static @Nullable Address write(Pages pages, @Nullable Address root, SortedMap<String, byte @Nullable []> changes) {
        Page before = root == null ? new Page(true, List.of()) : pages.read(root);
        List<Item> top;
        try (Pages.Pack pack = pages.newPack()) {
            Revision revision = new Revision(pages, pack);
            top = revision.paginate(before.isLeaf(), revision.apply(before, changes));
            while (top.size() > 1) {
                top = revision.paginate(false, top);
            }
            pack.commit();
        }
        if (top.isEmpty()) {
            return null;
        }
        // Removals can leave pages with one child at the top.
        Item only = top.getFirst();
        for (Page page = pages.child(only); !page.isLeaf() && page.items().size() == 1; page = pages.child(only)) {
            only = page.items().getFirst();
        }
        return ((Link) only).address();
    }

    /** The page's items after the changes, which may be none, or too many for one page. */
    private List<Item> apply(Page page, SortedMap<String, byte @Nullable []> changes) {
        return page.isLeaf() ? applyToLeaf(page.items(), changes) : applyToChildren(page.items(), changes);
    }

    private List<Item> applyToLeaf(List<Item> items, SortedMap<String, byte @Nullable []> changes) {
        List<Item> merged = new ArrayList<>();
        int next = 0;
        for (Map.Entry<String, byte @Nullable []> change : changes.entrySet()) {
            String key = change.getKey();
            for (; next < items.size() && items.get(next).key().compareTo(key) <= 0; next++) {
                if (!items.get(next).key().equals(key)) {
                    merged.add(items.get(next));
                }
            }
            byte[] value = change.getValue();
            if (value != null) {
                merged.add(
                        value.length > MAX_INLINE_BYTES ? new Link(key, pack.addValue(value)) : new Inline(key, value));
            }
        }
        merged.addAll(items.subList(next, items.size()));
        return merged;
    }

    /** A rewritten child that has become too small joins the next one. */
    private List<Item> applyToChildren(List<Item> children, SortedMap<String, byte @Nullable []> changes) {
        List<Item> links = new ArrayList<>();
        List<Item> loose = new ArrayList<>();
        for (int i = 0; i < children.size(); i++) {
            boolean isLast = i == children.size() - 1;
            SortedMap<String, byte @Nullable []> fromHere =
                    i == 0 ? changes : changes.tailMap(children.get(i).key());
            SortedMap<String, byte @Nullable []> own =
                    isLast ? fromHere : fromHere.headMap(children.get(i + 1).key());
            if (own.isEmpty() && loose.isEmpty()) {
                links.add(children.get(i));
                continue;
            }
            Page child = pages.child(children.get(i));
            loose.addAll(apply(child, own));
            if (isLast || bytes(loose) >= MIN_PAGE_BYTES) {
                links.addAll(paginate(child.isLeaf(), loose));
                loose.clear();
            }
        }
        return links;
    }

    /** Writes the items as pages of about one size, and returns the links to them. */
    private List<Item> paginate(boolean isLeaf, List<Item> items) {
        List<Item> links = new ArrayList<>();
        long total = bytes(items);
        long share = items.isEmpty() ? 0 : Math.ceilDiv(total, Math.ceilDiv(total, PAGE_BYTES));
        for (int start = 0, end = 0; start < items.size(); start = end) {
            // At least two items a page, so that each level is smaller than the one below, however long the keys.
            for (long filled = 0; end < items.size() && (filled < share || end - start < 2); end++) {
                filled += items.get(end).bytes();
            }
            links.add(new Link(items.get(start).key(), pack.addPage(new Page(isLeaf, items.subList(start, end)))));
        }
        return links;
    }

    private static long bytes(List<Item> items) {
        return items.stream().mapToLong(Item::bytes).sum();
    }
}
