/**
 * How much work a process takes on, and whose turn it is. Work enters through a {@link omnigraph.admission.Lane} or is
 * refused at once, then waits in a {@link omnigraph.admission.FairPool}. So permits bound every queue.
 *
 * <p>No actor can have all of a lane or all of a pool. Admitting, queueing and releasing take no lock once an actor is
 * known. Whoever finishes the work releases its permit, whatever became of the client.
 */
@NullMarked
package omnigraph.admission;

import org.jspecify.annotations.NullMarked;
