/**
 * A second, deliberately naive implementation of the language, and the tests that hold the engine to it. The reference
 * reads the same schema, JSONL and query text as the engine and shares only a stemmer with it: only {@code Subject} and the
 * tests import the product. It trusts its input to be valid, and prefers being obviously right to being fast.
 */
package omnigraph.graph.reference;
