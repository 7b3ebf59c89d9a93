/**
 * The types of values, and the Java objects that hold them.
 *
 * <p>A <i>stored value</i> has one representation everywhere in the engine:
 *
 * <ul>
 *   <li>{@code String} for String and enums, and {@code Boolean} for Bool;
 *   <li>{@code Long} for every integer (a U64 keeps its bits), a Date (days) and a DateTime (milliseconds);
 *   <li>{@code Double} for F64, and for F32, where it holds a widened {@code float};
 *   <li>a {@code List} of those, without nulls, for a list, and {@code float[]} for a vector;
 *   <li>{@link omnigraph.compiler.type.BlobValue} for a Blob.
 * </ul>
 */
@NullMarked
package omnigraph.compiler.type;

import org.jspecify.annotations.NullMarked;
