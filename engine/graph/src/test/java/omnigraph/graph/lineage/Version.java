package omnigraph.graph.lineage;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A commit of the model, which forgets nothing: it keeps its whole content and the set of its ancestors. */
final class Version {
    final String id;
    final Version parent;
    final Version mergedParent;
    final Content content;
    /** With itself. */
    final Set<Version> ancestors = new HashSet<>();
    /** Stands for the life of the branch that wrote it. */
    final Object life;

    boolean isRetained = true;

    Version(String id, Version parent, Version mergedParent, Content content, Object life) {
        this.id = id;
        this.parent = parent;
        this.mergedParent = mergedParent;
        this.content = content;
        this.life = life;
        ancestors.add(this);
        if (parent != null) {
            ancestors.addAll(parent.ancestors);
        }
        if (mergedParent != null) {
            ancestors.addAll(mergedParent.ancestors);
        }
    }

    /** The common ancestors that precede no other. */
    List<Version> basesWith(Version other) {
        List<Version> common =
                ancestors.stream().filter(other.ancestors::contains).toList();
        return common.stream()
                .filter(base -> common.stream().noneMatch(later -> later.parent == base || later.mergedParent == base))
                .toList();
    }
}
