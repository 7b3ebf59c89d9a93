package omnigraph.storage.paged;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.nio.ByteBuffer;
import java.util.UUID;
import omnigraph.compiler.error.GraphException;
import omnigraph.storage.paged.Page.Inline;
import omnigraph.storage.paged.Page.Item;
import omnigraph.storage.paged.Page.Link;
import omnigraph.storage.store.Failures;
import omnigraph.storage.store.Format;
import omnigraph.storage.store.ObjectStore;

/** Pages and large values in their packs. Pages are cached; large values are not. */
final class Pages {
    private static final Format PAGE = new Format("OGPG");
    private static final Format VALUE = new Format("OGPV");
    private static final long CACHE_BYTES = 16 << 20;
    private static final int HEAP_BYTES_PER_ITEM = 80;

    private final ObjectStore store;
    private final Cache<Address, Page> cache = Caffeine.newBuilder()
            .maximumWeight(CACHE_BYTES)
            .weigher((Address address, Page page) ->
                    address.length() + HEAP_BYTES_PER_ITEM * page.items().size())
            .executor(Runnable::run)
            .build();

    Pages(ObjectStore store) {
        this.store = store;
    }

    Page read(Address address) {
        return cache.get(address, _ -> Page.decode(fetch(PAGE, address)));
    }

    /** The page that an item of a page other than a leaf leads to. */
    Page child(Item item) {
        return read(((Link) item).address());
    }

    /** The value of a leaf's item, in an array that the caller owns. */
    byte[] value(Item item) {
        return switch (item) {
            case Inline(String _, byte[] value) -> value.clone();
            case Link(String _, Address address) -> {
                ByteBuffer body = fetch(VALUE, address);
                byte[] value = new byte[body.remaining()];
                body.get(value);
                yield value;
            }
        };
    }

    Pack newPack() {
        return new Pack();
    }

    private ByteBuffer fetch(Format format, Address address) {
        String key = PagedMap.FOLDER + address.pack();
        byte[] envelope = store.get(key, address.offset(), address.length());
        if (envelope == null) {
            throw Failures.missing(key);
        }
        try {
            return format.unwrap(envelope, key);
        } catch (GraphException damage) {
            store.forget(key);
            throw damage;
        }
    }

    /** A pack being written. Nothing in it can be read until it is committed. */
    final class Pack implements AutoCloseable {
        private final UUID id = UUID.randomUUID();
        private final ObjectStore.Writer writer = store.create(PagedMap.FOLDER + id);
        private long size;

        Address addPage(Page page) {
            return add(PAGE.wrap(page.encode()));
        }

        Address addValue(byte[] value) {
            return add(VALUE.wrap(value));
        }

        void commit() {
            if (size > 0 && !writer.commit()) {
                throw new IllegalStateException("the random name " + id + " is taken");
            }
        }

        @Override
        public void close() {
            writer.close();
        }

        private Address add(byte[] envelope) {
            Address address = new Address(id, size, envelope.length);
            writer.write(ByteBuffer.wrap(envelope));
            size += envelope.length;
            return address;
        }
    }
}
