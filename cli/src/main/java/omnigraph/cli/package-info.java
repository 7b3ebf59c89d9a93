/** The {@code omnigraph} program: its entry point, and the run that trains its start-up cache. */
@NullMarked
package omnigraph.cli;

import org.jspecify.annotations.NullMarked;
