package omnigraph.graph.maintain;

import java.util.List;

/**
 * What a repair found.
 *
 * @param damage each names a file and its fault. Only a backup can mend these
 * @param isComplete false if damage to the history kept it from reaching every commit, or there was too much to list
 * @param staleKeyTrees how many were missing or wrong. They cost time, never answers
 * @param damagedIndexes how many search indexes fail their checksums. One that is missing is no fault
 * @param rebuilt whether both have been built again
 */
public record RepairResult(
        long dataFiles,
        long blobs,
        List<String> damage,
        boolean isComplete,
        long staleKeyTrees,
        long damagedIndexes,
        boolean rebuilt) {}
