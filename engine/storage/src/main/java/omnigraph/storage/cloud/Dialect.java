package omnigraph.storage.cloud;

import java.util.List;
import omnigraph.storage.store.ObjectStore.Item;

/** What the providers do differently. Keys are from the top of the bucket. */
interface Dialect {
    /** {@code next} is empty on the last page. */
    record Page(List<Item> items, String next) {}

    /** An object on its way in parts, which are numbered from 1 and may be sent at the same time. */
    interface Upload {
        /** Returns the name by which {@link #completion} knows the part. */
        String send(int number, Body part);

        /** The call that makes the object of these parts. */
        Call completion(List<String> parts);

        void abort();
    }

    /** The header of the metadata in which a writer leaves its mark on an object. */
    String markHeader();

    /** Makes a PUT that of a whole object. */
    Call whole(Call put);

    /** A page may hold keys that are not after {@code after}, and any number of them. */
    Page list(String prefix, String after, int wanted, String next);

    void deleteAll(List<String> keys);

    Upload begin(String key, String mark);
}
