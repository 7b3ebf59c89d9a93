/** What {@code --target} and {@code --graph} stand for. Resolving them opens no graph and sends no request. */
@NullMarked
package omnigraph.cli.place;

import org.jspecify.annotations.NullMarked;
