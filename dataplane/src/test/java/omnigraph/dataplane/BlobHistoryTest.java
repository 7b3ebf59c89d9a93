package omnigraph.dataplane;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import omnigraph.dataplane.Client.Reply;
import omnigraph.graph.schema.DataLoss;
import omnigraph.graph.write.WriteOptions;
import org.junit.jupiter.api.Test;

class BlobHistoryTest extends BlobFixture {
    @Test
    void aCellOnAnEdgeKeepsItsValuesAndEtagsAcrossARename() throws IOException {
        load("{\"edge\":\"Quotes\",\"id\":\"q\",\"from\":\"%s\",\"to\":\"%s\"}".formatted(newFilm(), newFilm()));
        String old = "blob?entity=edge&type=Quotes&id=q&property=clip";
        String renamed = "blob?entity=edge&type=Cites&id=q&property=excerpt";
        Client client = as("writer");
        Reply receipt = put(old, "first", "Content-Type: video/webm").ok();
        String etag = receipt.headers().get("ETag");
        String before = "&snapshot=" + receipt.at("commit", "graph_commit_id");
        assertThat(receipt.at("selector", "entity")).isEqualTo("edge");

        graph.applySchema(WriteOptions.DEFAULT, """
                node Film { name: String @key  year: I32?  video: Blob?  poster: Blob }
                edge Cites: Film -> Film @rename_from("Quotes") { excerpt: Blob? @rename_from("clip") }
                """, DataLoss.REFUSED);

        assertThat(client.get(renamed).ok().headers())
                .containsEntry("ETag", etag)
                .containsEntry("Content-Type", "video/webm");
        client.get(old).refused(400, "bad_request", "Quotes");
        client.get(renamed + before).refused(400, "bad_request", "Cites");

        String next = put(renamed, "second", "If-Match: " + etag).ok().headers().get("ETag");
        String between = "&snapshot=" + headCommit();
        client.sendHead("DELETE", renamed, "If-Match: " + etag).reply().refused(412, "precondition_failed", "");
        client.sendHead("DELETE", renamed, "If-Match: " + next).reply().ok();
        graph.fold();

        client.get(renamed).refused(404, "not_found", "is null");
        assertThat(client.get(renamed + between).ok().body()).isEqualTo("second");
        assertThat(client.get(old + before, "If-Match: " + etag).ok().body()).isEqualTo("first");
    }
}
