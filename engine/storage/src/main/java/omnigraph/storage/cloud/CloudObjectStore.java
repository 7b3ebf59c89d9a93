package omnigraph.storage.cloud;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Predicate;
import omnigraph.storage.cloud.Traffic.Operation;
import omnigraph.storage.store.FailureClass;
import omnigraph.storage.store.Keys;
import omnigraph.storage.store.ObjectStore;
import org.jspecify.annotations.Nullable;

/** The objects under one folder of a bucket. */
final class CloudObjectStore implements ObjectStore {
    private final Client client;
    private final Transport transport;
    private final String folder;

    CloudObjectStore(Client client, String folder) {
        this.client = client;
        this.transport = client.transport();
        this.folder = folder;
    }

    @Override
    public byte @Nullable [] get(String key) {
        Answer answer = find(new Call(Operation.GET, "GET", full(key)));
        return answer == null ? null : answer.body();
    }

    @Override
    public byte @Nullable [] get(String key, long offset, int length) {
        if (length == 0) {
            return size(key).isPresent() ? new byte[0] : null;
        }
        Answer answer = find(Ranges.call(full(key), offset, length));
        return answer == null ? null : Ranges.content(answer, offset, length);
    }

    @Override
    public boolean read(String key, long offset, ByteBuffer target) {
        if (!target.hasRemaining()) {
            return size(key).isPresent();
        }
        Answer answer = find(Ranges.call(full(key), offset, target.remaining()).into(target));
        if (answer != null) {
            Ranges.check(answer, offset);
        }
        return answer != null;
    }

    @Override
    public OptionalLong size(String key) {
        Answer answer = find(Creations.head(full(key)));
        return answer == null ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(answer.header("content-length")));
    }

    @Override
    public boolean putIfAbsent(String key, byte[] bytes) {
        return client.creations().put(writable(key), Body.of(bytes));
    }

    @Override
    public void replace(String key, byte[] bytes) {
        Call put = new Call(Operation.REPLACE, "PUT", writable(key)).body(Body.of(bytes));
        transport.send(client.dialect().whole(put)).orThrow();
    }

    @Override
    public Writer create(String key) {
        return new PartedWriter(client, writable(key));
    }

    @Override
    public List<String> list(String prefix, String after, int limit) {
        return items(prefix, after, limit, key -> Keys.isKey(key) && key.compareTo(after) > 0).stream()
                .map(Item::key)
                .toList();
    }

    /** Is not sent again after a doubtful attempt, since by then the key may name someone's new object. */
    @Override
    public void delete(String key) {
        Answer answer = transport.sendAtMostOnce(new Call(Operation.DELETE, "DELETE", full(key)));
        Answer last = answer.doubted() ? transport.attempt(Creations.head(full(key))) : answer;
        if (last.failure() != FailureClass.NOT_FOUND) {
            answer.orThrow();
        }
    }

    @Override
    public List<Item> inventory(String prefix) {
        // Consoles and some servers show a folder as an empty object.
        return items(prefix, "", Integer.MAX_VALUE, key -> !key.isEmpty() && !key.endsWith("/"));
    }

    @Override
    public void sweep(List<Item> garbage) {
        client.dialect()
                .deleteAll(garbage.stream().map(item -> folder + item.key()).toList());
    }

    private List<Item> items(String prefix, String after, int limit, Predicate<String> wanted) {
        List<Item> items = new ArrayList<>();
        String start = after.compareTo(prefix) < 0 || after.isEmpty() ? "" : folder + after;
        String next = "";
        while (items.size() < limit) {
            Dialect.Page page = client.dialect().list(folder + prefix, start, limit - items.size(), next);
            page.items().stream()
                    .map(item -> new Item(item.key().substring(folder.length()), item.bytes()))
                    .filter(item -> wanted.test(item.key()))
                    .forEach(items::add);
            next = page.next();
            if (next.isEmpty()) {
                break;
            }
        }
        return items.stream()
                .sorted(Comparator.comparing(Item::key))
                .limit(limit)
                .toList();
    }

    /** Null if there is no such object. */
    private @Nullable Answer find(Call call) {
        Answer answer = transport.send(call);
        return answer.failure() == FailureClass.NOT_FOUND ? null : answer.orThrow();
    }

    private String writable(String key) {
        String full = full(key);
        client.creations().checkStore(folder);
        return full;
    }

    private String full(String key) {
        return folder + Keys.check(key);
    }
}
