/** The upkeep that an operator asks for. Like that which runs by itself, it changes no answer and holds up no write. */
@NullMarked
package omnigraph.graph.maintain;

import org.jspecify.annotations.NullMarked;
