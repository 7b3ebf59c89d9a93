/**
 * JWT access tokens of one OpenID Connect issuer. A token is verified once, on a worker, and is then known by its hash
 * until it expires or the issuer withdraws the key that signed it. Keys are fetched on a thread of their own.
 */
@NullMarked
package omnigraph.dataplane.oidc;

import org.jspecify.annotations.NullMarked;
