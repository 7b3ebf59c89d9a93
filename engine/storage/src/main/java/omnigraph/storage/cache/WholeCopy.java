package omnigraph.storage.cache;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import omnigraph.storage.store.Concurrently;
import omnigraph.storage.store.DiskFile;
import omnigraph.storage.store.Failures;
import omnigraph.storage.store.Format;
import omnigraph.storage.store.LocalFile;
import org.jspecify.annotations.Nullable;

/** A copy of a whole object, for readers that need a path. They cannot do without it, so it may pass the capacity. */
final class WholeCopy extends Copy {
    private static final int MAX_ATTEMPTS = 3;

    private final @Nullable Integer inheritedChecksum;
    private final AtomicBoolean started = new AtomicBoolean();
    private final CompletableFuture<Boolean> loaded = new CompletableFuture<>();

    WholeCopy(DiskCache cache, Name name, @Nullable Integer inheritedChecksum) {
        super(cache, name);
        this.inheritedChecksum = inheritedChecksum;
    }

    static LocalFile open(DiskCache cache, Source source) {
        for (int attempt = 1; ; attempt++) {
            WholeCopy file = (WholeCopy) cache.useOrMake(source.name(), name -> new WholeCopy(cache, name, null));
            try {
                return file.lend(source);
            } catch (UncheckedIOException e) {
                cache.reject(file, e);
                file.releaseNow();
                if (attempt == MAX_ATTEMPTS) {
                    throw Failures.failed("keep a local copy of", source.key(), e);
                }
            } catch (RuntimeException | Error failure) {
                cache.drop(file);
                file.releaseNow();
                throw failure;
            }
        }
    }

    /** Moves in a file that the store has just been given. */
    static void adopt(DiskCache cache, Name name, Path finished) {
        WholeCopy file = new WholeCopy(cache, name, null);
        try {
            cache.space.charge(file, Space.onDisk(Files.size(finished)));
            Files.move(finished, file.pathToWrite());
            file.seal();
        } catch (IOException e) {
            cache.reject(file, e);
            return;
        }
        file.started.set(true);
        file.loaded.complete(true);
        cache.publish(file);
        cache.trim(file);
    }

    /** The first caller loads the file, and the others share its outcome. */
    private LocalFile lend(Source source) {
        (inheritedChecksum != null || loaded.isDone() ? cache.hits : cache.misses).increment();
        if (!started.getAndSet(true)) {
            loaded.completeAsync(() -> load(source), Runnable::run);
        }
        if (!Concurrently.await(loaded) || !isUntouched()) {
            throw new UncheckedIOException(new IOException("it has been changed"));
        }
        noteUse();
        return new Loan(requireNonNull(path()));
    }

    private boolean load(Source source) {
        try {
            if (inheritedChecksum != null) {
                return checksum() == inheritedChecksum;
            }
            try (DiskFile file = DiskFile.open(pathToWrite(), CREATE_NEW, WRITE)) {
                download(source, file);
            }
            seal();
            cache.space.enqueue(this);
            return true;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A file of one part takes one request. The parts of a larger one come side by side. */
    private void download(Source source, DiskFile file) throws IOException {
        Concurrently.await(cache.fileFetchers.submit(buffer -> copyPart(source, file, 0, buffer)));
        long size = file.size() < Fetchers.BUFFER_BYTES
                ? file.size()
                : source.store().size(source.key()).orElseThrow(() -> Failures.missing(source.key()));
        cache.space.charge(this, Space.onDisk(size));
        cache.trim(null);
        AtomicBoolean failed = new AtomicBoolean();
        List<CompletableFuture<?>> parts = new ArrayList<>();
        for (long next = Fetchers.BUFFER_BYTES; next < size; next += Fetchers.BUFFER_BYTES) {
            long position = next;
            parts.add(cache.fileFetchers.submit(buffer -> {
                try {
                    if (!failed.get()) {
                        copyPart(source, file, position, buffer);
                    }
                } catch (RuntimeException failure) {
                    failed.set(true);
                    throw failure;
                }
            }));
        }
        Concurrently.await(CompletableFuture.allOf(parts.toArray(CompletableFuture<?>[]::new)));
    }

    private static void copyPart(Source source, DiskFile file, long position, ByteBuffer buffer) {
        if (!source.read(position, buffer)) {
            throw Failures.missing(source.key());
        }
        try {
            file.write(buffer.flip(), position);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void seal() throws IOException {
        stamp();
        label(Integer.toUnsignedLong(checksum()));
    }

    private int checksum() throws IOException {
        return Format.checksum(pathToWrite(), name.checksumAt(0));
    }

    private final class Loan implements LocalFile {
        private final Path path;
        private final AtomicBoolean returned = new AtomicBoolean();

        Loan(Path path) {
            this.path = path;
        }

        @Override
        public Path path() {
            return path;
        }

        /** A file that is larger than the cache stays until room is next needed, or each read would fetch it again. */
        @Override
        public void close() {
            if (!returned.getAndSet(true)) {
                releaseNow();
                if (cache.space.used() > cache.capacity()) {
                    cache.trim(WholeCopy.this);
                }
            }
        }
    }
}
