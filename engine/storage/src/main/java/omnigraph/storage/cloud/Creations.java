package omnigraph.storage.cloud;

import java.util.UUID;
import omnigraph.storage.cloud.Traffic.Operation;
import omnigraph.storage.store.FailureClass;

/**
 * Writes that must not overwrite. A retry can be refused because of its own first attempt, so each writer leaves a
 * random mark in the object's metadata, and after any doubt looks whose mark is there.
 */
final class Creations {
    private static final String PROBE = ".probe";

    private final Transport transport;
    private final Dialect dialect;
    private final SharedAttempt<Boolean> check = new SharedAttempt<>();
    private volatile boolean trusted;

    Creations(Transport transport, Dialect dialect) {
        this.transport = transport;
        this.dialect = dialect;
    }

    static String newMark() {
        return UUID.randomUUID().toString();
    }

    /** False if the key is taken. */
    boolean put(String key, Body body) {
        String mark = newMark();
        return create(marked(key, body, mark), mark);
    }

    /** Sends, on condition that the key is free, a call that makes an object with this mark. */
    boolean create(Call call, String mark) {
        Answer answer = sendIfAbsent(call);
        if (!answer.succeeded() && answer.doubted()) {
            Call look = head(call.key);
            // A store that has just used up our attempts gets one more, not another series.
            Answer found = answer.status() == 0 ? transport.attempt(look) : transport.send(look);
            if (!found.succeeded()) {
                // Even if there is no object, the request may still be on its way.
                throw answer.unknown();
            }
            String winner = found.headers().get(dialect.markHeader());
            if (winner == null) {
                // It has been replaced since, so nothing tells who created it.
                throw answer.unknown();
            }
            return winner.equals(mark);
        }
        return answer.failure() != FailureClass.PRECONDITION && answer.orThrow().succeeded();
    }

    /** Refuses a store on which two writers could both win. Once it has passed, this sends nothing. */
    void checkStore(String folder) {
        if (!trusted) {
            trusted = check.run(() -> probe(folder + PROBE));
        }
    }

    private boolean probe(String key) {
        boolean wasFree = accepts(key);
        if (wasFree && accepts(key)) {
            throw unfit(
                    key, "ignores conditional writes (If-None-Match), so writers would overwrite each other's commits");
        }
        if (!transport.send(head(key)).orThrow().headers().containsKey(dialect.markHeader())) {
            throw unfit(key, "drops the metadata of objects, so a writer could not recognize its own commit");
        }
        return true;
    }

    private boolean accepts(String key) {
        Answer answer = sendIfAbsent(marked(key, Body.of(new byte[1]), newMark()));
        FailureClass failure = answer.failure();
        if (failure != null && failure != FailureClass.PRECONDITION) {
            // Whatever became of the probe, the caller's write was not sent.
            throw (failure == FailureClass.UNKNOWN ? FailureClass.TRANSIENT : failure).failure(answer.problem(), null);
        }
        return failure == null;
    }

    private RuntimeException unfit(String key, String why) {
        return Settings.wrong("cannot write %s: the store %s".formatted(transport.place(key), why));
    }

    private Answer sendIfAbsent(Call call) {
        return transport.send(call.header("if-none-match", "*"));
    }

    private Call marked(String key, Body body, String mark) {
        return dialect.whole(new Call(Operation.CREATE, "PUT", key)
                .header(dialect.markHeader(), mark)
                .body(body));
    }

    static Call head(String key) {
        return new Call(Operation.HEAD, "HEAD", key);
    }
}
