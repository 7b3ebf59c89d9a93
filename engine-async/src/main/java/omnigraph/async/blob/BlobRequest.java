package omnigraph.async.blob;

import omnigraph.async.wire.Branches;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.blob.BlobCondition;
import omnigraph.graph.blob.BlobSelector;
import org.jspecify.annotations.Nullable;

/** Which cell a write replaces, and on what condition. */
public record BlobRequest(BlobSelector selector, String branch, BlobCondition condition) {

    public static BlobRequest of(
            BlobSelector selector, @Nullable String branch, @Nullable String ifMatch, @Nullable String ifNoneMatch) {
        return new BlobRequest(selector, Branches.orMain(branch), condition(ifMatch, ifNoneMatch));
    }

    private static BlobCondition condition(@Nullable String ifMatch, @Nullable String ifNoneMatch) {
        if (ifNoneMatch == null) {
            return ifMatch == null ? BlobCondition.ALWAYS : matching(ifMatch);
        }
        if (ifMatch != null || !EntityTags.parse(ifNoneMatch).any()) {
            throw GraphException.invalidInput("on a write, If-None-Match must be *, and cannot go with If-Match");
        }
        return BlobCondition.NULL;
    }

    private static BlobCondition matching(String ifMatch) {
        EntityTags tags = EntityTags.parse(ifMatch);
        if (tags.isMalformed()) {
            throw GraphException.invalidInput("If-Match must be * or a list of ETags, each in double quotes");
        }
        return tags.any() ? BlobCondition.NOT_NULL : BlobCondition.matching(tags.strong());
    }
}
