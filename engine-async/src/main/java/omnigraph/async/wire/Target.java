package omnigraph.async.wire;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;

/** What a read looks at. */
public sealed interface Target extends Wire {

    static Target of(@Nullable String branch, @Nullable String snapshot) {
        if (snapshot == null) {
            return new Head(Branches.orMain(branch));
        }
        if (branch != null) {
            throw GraphException.invalidInput("give a branch or a snapshot, not both");
        }
        return new Pinned(snapshot);
    }

    record Head(String branch) implements Target {
        @Override
        public void writeFields(JsonGenerator json) throws IOException {
            json.writeStringField("branch", branch);
        }
    }

    record Pinned(String commitId) implements Target {
        @Override
        public void writeFields(JsonGenerator json) throws IOException {
            json.writeStringField("snapshot", commitId);
        }
    }
}
