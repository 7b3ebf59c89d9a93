package omnigraph.cluster;

import java.util.List;

/** One thing that is wrong. Only the code is stable between releases; the path is a resource's address or a file. */
public record Finding(String code, String severity, String path, String message) {
    private static final String ERROR = "error";

    static Finding error(String code, String path, String message) {
        return new Finding(code, ERROR, path, message);
    }

    static Finding warning(String code, String path, String message) {
        return new Finding(code, "warning", path, message);
    }

    static boolean allowGoingOn(List<Finding> findings) {
        return findings.stream().noneMatch(finding -> finding.severity.equals(ERROR));
    }
}
