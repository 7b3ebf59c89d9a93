/** The example graph of conf/demo: how it is created, and the tour that is printed when it is served. */
@NullMarked
package omnigraph.cli.demo;

import org.jspecify.annotations.NullMarked;
