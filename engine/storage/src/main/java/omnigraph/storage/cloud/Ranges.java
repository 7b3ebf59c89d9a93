package omnigraph.storage.cloud;

import java.util.Arrays;
import omnigraph.storage.cloud.Traffic.Operation;

/** Reads of a part of an object. */
final class Ranges {
    private static final int PAST_THE_END = 416;

    private Ranges() {}

    /** {@code length} is not zero. */
    static Call call(String key, long offset, int length) {
        return new Call(Operation.GET, "GET", key).header("range", "bytes=" + offset + "-" + (offset + length - 1));
    }

    /** A server may answer with the whole object, whose first bytes must not pass for later ones. */
    static void check(Answer answer, long offset) {
        if (answer.status() == 200 && offset > 0 && !"0".equals(answer.headers().get("content-length"))) {
            throw Settings.wrong("the store ignores the Range header");
        }
    }

    static byte[] content(Answer answer, long offset, int length) {
        check(answer, offset);
        byte[] body = answer.status() == PAST_THE_END ? new byte[0] : answer.body();
        return body.length > length ? Arrays.copyOf(body, length) : body;
    }
}
