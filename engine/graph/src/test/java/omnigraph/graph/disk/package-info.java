/**
 * A disk that fails on request, as a file system over a real folder, so that the product and Lance run unchanged.
 *
 * <p>The folder plays the page cache. {@link omnigraph.graph.disk.Platter} remembers what each sync made durable, and
 * promises nothing beyond POSIX: syncing a file does not sync its name. Each simulated process has a {@link
 * omnigraph.graph.disk.Mount} of its own, through which it meets its faults and holds its locks.
 */
package omnigraph.graph.disk;
