package omnigraph.async;

import omnigraph.admission.Admission;
import omnigraph.admission.FairPool;
import omnigraph.admission.Limit;
import omnigraph.admission.Limits;

/**
 * What the graphs of one process share. The pools are separate so that no kind of work waits behind another: queries,
 * loads, loads that wait for an embedding provider, and the short file operations of Blobs and spools. Threads start when first needed.
 */
public record Engine(
        Limits limits, Admission admission, FairPool reads, FairPool writes, FairPool embeddingLoads, FairPool io)
        implements AutoCloseable {

    public Engine(Limits limits) {
        this(
                limits,
                Admission.within(limits),
                new FairPool("read", limits, Limit.READ_THREADS),
                new FairPool("write", limits, Limit.WRITE_THREADS),
                new FairPool("embedding-load", limits, Limit.WRITE_THREADS),
                new FairPool("io", limits, Limit.IO_THREADS));
    }

    /** Does not wait for running work: drain the admission first for that. */
    @Override
    public void close() {
        reads.close();
        writes.close();
        embeddingLoads.close();
        io.close();
    }
}
