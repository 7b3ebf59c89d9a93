/**
 * What commands print: results on stdout, everything else on stderr, always in UTF-8. Every format is made from the
 * JSON body of a read as it streams, so it does not matter where the read ran. Text for people passes through {@link
 * omnigraph.cli.output.Printable}, so that stored text cannot drive a terminal.
 */
@NullMarked
package omnigraph.cli.output;

import org.jspecify.annotations.NullMarked;
