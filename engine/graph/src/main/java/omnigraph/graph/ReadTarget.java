package omnigraph.graph;

import omnigraph.graph.state.Commit;

/** Which state of the graph a read sees. */
public sealed interface ReadTarget {
    ReadTarget MAIN = branch(Commit.MAIN);

    static ReadTarget branch(String name) {
        return new BranchHead(name);
    }

    static ReadTarget commit(String id) {
        return new AtCommit(id);
    }

    record BranchHead(String name) implements ReadTarget {}

    record AtCommit(String id) implements ReadTarget {}
}
