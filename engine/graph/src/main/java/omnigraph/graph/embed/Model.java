package omnigraph.graph.embed;

import java.util.List;

/** Answers one batch, with a vector for each text in turn. Their lengths and scale are the caller's to check. */
interface Model {
    List<float[]> embed(List<String> texts, int dimension, Purpose purpose);
}
