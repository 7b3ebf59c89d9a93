package omnigraph.graph.state;

/**
 * Each cleanup starts an epoch, and closes the earlier ones before it deletes anything. A state's heads name only files
 * that stay while its epoch is open, and the same holds for the files that are written after it was seen.
 */
public record Epochs(long current, long oldestOpen) {
    static final Epochs FIRST = new Epochs(0, 0);

    public boolean isOpen(long epoch) {
        return epoch >= oldestOpen;
    }

    Epochs next() {
        return new Epochs(current + 1, oldestOpen);
    }

    Epochs closedBefore(long epoch) {
        return new Epochs(current, Math.max(oldestOpen, epoch));
    }
}
