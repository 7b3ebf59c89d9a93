package omnigraph.cli.output;

/** A value of a result. Lists, vectors and nodes are their JSON text, and null is empty text. */
record Cell(String text, Kind kind) {
    static final Cell NULL = new Cell("", Kind.NULL);

    enum Kind {
        NULL,
        NUMBER,
        TEXT
    }
}
