package omnigraph.mcp;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Locale;

/** The pages of the guide for agents. They are resources of the protocol, and as files they are an agent skill. */
public enum Guide {
    INDEX("Start here: the way to work, and what a refusal asks of you."),
    SCHEMA("How to read a schema, and how one is changed."),
    DATA("Loads, mutations, safe retries and Blobs."),
    QUERIES("The query language, by example."),
    SEARCH("Text, vector and hybrid search."),
    CHANGES("Branches, diffs, merges, history and the change feed.");

    private final String summary;

    Guide(String summary) {
        this.summary = summary;
    }

    public String topic() {
        return name().toLowerCase(Locale.ROOT);
    }

    public String fileName() {
        return this == INDEX ? "SKILL.md" : topic() + ".md";
    }

    String summary() {
        return summary;
    }

    /** Markdown, in UTF-8. */
    public byte[] bytes() {
        try {
            return Resources.toByteArray(Resources.getResource(Guide.class, "guide/" + fileName()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
