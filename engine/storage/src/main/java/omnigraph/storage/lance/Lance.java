package omnigraph.storage.lance;

import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import omnigraph.compiler.error.GraphException;
import omnigraph.storage.store.Failures;

/** The one way into Lance's native code. */
final class Lance {
    /** Format 2.2 decodes one text among many nulls by copying it to every row, which can pass Arrow's 2 GiB limit. */
    static final int FILE_FORMAT_MAJOR = 2;

    static final int FILE_FORMAT_MINOR = 1;
    static final String FILE_FORMAT = FILE_FORMAT_MAJOR + "." + FILE_FORMAT_MINOR;

    /** Native code that overruns its stack kills the process. Only the pages it touches cost memory. */
    private static final long STACK_BYTES = 64L << 20;

    /** Each thread has a caller waiting for it, so the callers' pools bound this one. */
    private static final Executor THREADS = Executors.newCachedThreadPool(Thread.ofPlatform()
            .name("lance-", 0)
            .daemon()
            .stackSize(STACK_BYTES)
            .factory());

    private Lance() {}

    /** Waits for the work even if interrupted, since a native call cannot be stopped and uses the caller's data. */
    static <T> T call(String verb, String place, Callable<T> work) {
        CompletableFuture<T> result = CompletableFuture.supplyAsync(
                () -> {
                    try {
                        NativeLibraries.loadLance();
                        return work.call();
                    } catch (Exception e) {
                        throw new CompletionException(e);
                    }
                },
                THREADS);
        try {
            return result.join();
        } catch (CompletionException e) {
            Throwable cause = e.getCause() == null ? e : e.getCause();
            if (cause instanceof VirtualMachineError error) {
                throw error;
            }
            throw cause instanceof GraphException known ? known : Failures.failed(verb, place, cause);
        }
    }

    /** Escaped, so that no character of a folder's name means anything to Lance. */
    static String uri(Path path) {
        return path.toUri().toASCIIString();
    }
}
