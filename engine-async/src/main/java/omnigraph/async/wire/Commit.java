package omnigraph.async.wire;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.Locale;
import omnigraph.graph.state.Commit.Kind;
import org.jspecify.annotations.Nullable;

/** A commit, as callers see it. */
public record Commit(
        String id,
        String branch,
        long manifestVersion,
        @Nullable String parentId,
        @Nullable String mergedParentId,
        @Nullable String actor,
        long createdAtMicros,
        Kind kind,
        @Nullable String rootId)
        implements Wire {

    public static @Nullable Commit of(omnigraph.graph.state.@Nullable Commit made) {
        return made == null ? null : from(made);
    }

    public static Commit from(omnigraph.graph.state.Commit made) {
        return new Commit(
                made.id(),
                made.branch(),
                made.generation(),
                made.parent(),
                made.mergedParent(),
                made.actor(),
                made.createdAtMicros(),
                made.kind(),
                made.root());
    }

    @Override
    public void writeFields(JsonGenerator json) throws IOException {
        json.writeStringField("graph_commit_id", id);
        json.writeStringField("graph_branch", branch.equals(Branches.MAIN) ? null : branch);
        json.writeNumberField("graph_manifest_version", manifestVersion);
        json.writeStringField("parent_commit_id", parentId);
        json.writeStringField("merged_parent_commit_id", mergedParentId);
        json.writeStringField("actor_id", actor);
        json.writeNumberField("created_at", createdAtMicros);
        json.writeStringField("kind", kind.name().toLowerCase(Locale.ROOT));
        json.writeBooleanField("published", kind == Kind.PUBLISHED);
        Wire.writeOptional(json, "root_commit_id", rootId);
    }
}
