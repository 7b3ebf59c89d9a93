package omnigraph.async.wire;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import omnigraph.graph.result.ResultRanking;

/** The search that chose a result's rows. */
public record RankingJson(ResultRanking ranking) implements Wire {
    @Override
    public void writeFields(JsonGenerator json) throws IOException {
        json.writeStringField("by", ranking.by());
        json.writeStringField("order", ranking.highestFirst() ? "descending" : "ascending");
        json.writeBooleanField("exhaustive", ranking.exhaustive());
        Wire.writeTexts(json, "score_columns", ranking.scoreColumns());
    }
}
