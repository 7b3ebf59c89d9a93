/**
 * One class for each command, and the options they share. A command turns its arguments into a request, hands it to
 * the operations that HTTP also uses, and prints the reply. It decides nothing about graphs itself.
 */
@NullMarked
package omnigraph.cli.command;

import org.jspecify.annotations.NullMarked;
