package omnigraph.stream;

import omnigraph.async.blob.EntityTags;
import org.jspecify.annotations.Nullable;

/** The parts of a GET or HEAD that choose its answer. */
record ReadConditions(
        boolean head,
        @Nullable String ifMatch,
        @Nullable String ifNoneMatch,
        @Nullable String ifRange,
        @Nullable String range) {

    /** {@code etag} is unquoted. A malformed list of tags matches nothing. */
    Answer evaluate(String etag, long length) {
        if (ifMatch != null && !EntityTags.parse(ifMatch).matchesStrongly(etag)) {
            return new Answer.PreconditionFailed();
        }
        if (ifNoneMatch != null && EntityTags.parse(ifNoneMatch).matchesWeakly(etag)) {
            return new Answer.NotModified();
        }
        if (head) {
            return new Answer.Description();
        }
        if (range == null || (ifRange != null && !ifRange.equals(EntityTags.quote(etag)))) {
            return new Answer.Whole();
        }
        return Ranges.select(range, length);
    }
}
