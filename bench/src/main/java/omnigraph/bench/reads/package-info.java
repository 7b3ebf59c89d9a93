/** Point reads and short traversals of a generated graph, over HTTP and embedded, beside Neo4j and bare Vert.x. */
@NullMarked
package omnigraph.bench.reads;

import org.jspecify.annotations.NullMarked;
