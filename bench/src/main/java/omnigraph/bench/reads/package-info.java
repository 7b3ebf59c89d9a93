/**
 * Reads of one generated graph: small ones over HTTP beside Neo4j and bare Vert.x, the same embedded beside Neo4j, and
 * analytics beside Kuzu. Parameters are random, and answers are compared before anything is timed.
 */
@NullMarked
package omnigraph.bench.reads;

import org.jspecify.annotations.NullMarked;
