/**
 * What an operator sees of a server: metrics, traces and the access log. Each is off until asked for, and its library
 * is then not even loaded. None is ever given a query string, a header's value or a body.
 */
@NullMarked
package omnigraph.dataplane.monitor;

import org.jspecify.annotations.NullMarked;
