package omnigraph.async.changes;

import java.io.IOException;
import java.util.function.Function;
import omnigraph.graph.changes.DiffPage;
import omnigraph.graph.changes.PageRequest;

/** The body of a diff: one page, or all of them as one. */
final class DiffPages implements Pages {
    private final Function<PageRequest, DiffPage> diff;
    private final DiffBody body;
    private final boolean followsPages;
    private PageRequest next;
    private boolean begun;
    private long changes;

    DiffPages(Function<PageRequest, DiffPage> diff, DiffBody body, ChangeQuery query) {
        this.diff = diff;
        this.body = body;
        this.followsPages = query.followsPages();
        this.next = query.page();
    }

    @Override
    public boolean writeNext(ChangeJson out) throws IOException {
        DiffPage page = diff.apply(next);
        if (!begun) {
            begun = true;
            body.begin(out.json(), page);
        }
        out.writeChanges(page.changes());
        changes += page.changes().size();
        if (followsPages && page.nextPageToken() != null) {
            next = next.withToken(page.nextPageToken());
            return true;
        }
        body.end(out.json(), page, changes);
        return false;
    }
}
