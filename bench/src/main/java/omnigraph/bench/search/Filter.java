package omnigraph.bench.search;

import omnigraph.bench.search.Embeddings.Document;

/** Keeps the documents whose {@code column} is at least {@code least}. */
enum Filter {
    ALL("all", "bucket", 0),
    HALF("50%", "bucket", 500),
    TENTH("10%", "bucket", 900),
    HUNDREDTH("1%", "bucket", 990),
    THOUSANDTH("0.1%", "bucket", 999),

    /** A tenth of the documents, in topics that nine queries in ten are not about. */
    TOPICS("topics", "topic", 162);

    final String label;
    final String column;
    final int least;

    Filter(String label, String column, int least) {
        this.label = label;
        this.column = column;
        this.least = least;
    }

    boolean keeps(Document document) {
        return (this == TOPICS ? document.topic() : document.bucket()) >= least;
    }
}
