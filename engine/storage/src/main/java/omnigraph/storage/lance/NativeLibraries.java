package omnigraph.storage.lance;

import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.storage.store.CacheFolder;
import omnigraph.storage.store.ObjectStore;

/** Loads Lance's and Arrow's native code from copies that are unpacked once for each user and build. */
public final class NativeLibraries {
    private static final int COPY_BUFFER_BYTES = 256 << 10;

    private static boolean loaded;

    private NativeLibraries() {}

    public static synchronized void loadLance() {
        if (loaded) {
            return;
        }
        String system =
                System.getProperty("os.name").replace("Mac OS X", "darwin").replace("Linux", "linux");
        String processor = System.getProperty("os.arch");
        Path cache = CacheFolder.of(System.getenv());
        try {
            Path lance =
                    unpack("/nativelib/" + system + "-" + processor.replace("amd64", "x86-64"), "lance_jni", cache);
            String arrowProcessor = processor.replace("amd64", "x86_64").replace("aarch64", "aarch_64");
            Path arrow = unpack("/arrow_cdata_jni/" + arrowProcessor, "arrow_cdata_jni", cache);
            // Arrow loads its own library, and would otherwise leave a copy in the temporary folder after each crash.
            System.getProperties().putIfAbsent("arrow.cdata.library.path", String.valueOf(arrow.getParent()));
            System.load(lance.toString());
        } catch (IOException | GraphException | UnsatisfiedLinkError e) {
            throw new GraphException(
                    ErrorCode.STORAGE_FAILED,
                    "cannot load Lance's native library from %s; set %s to a private folder that allows execution: %s"
                            .formatted(cache, CacheFolder.VARIABLE, e),
                    e);
        }
        loaded = true;
    }

    /** The cached copy of a file in a jar, which is named after the checksum and size that the jar gives it. */
    private static Path unpack(String folder, String library, Path cache) throws IOException {
        String name = System.mapLibraryName(library);
        URL resource = NativeLibraries.class.getResource(folder + "/" + name);
        if (resource == null) {
            throw new UnsupportedOperationException(
                    "this platform is not supported: there is no " + folder + "/" + name);
        }
        CacheFolder.createPrivate(cache);
        JarEntry entry = ((JarURLConnection) resource.openConnection()).getJarEntry();
        String key = "native/" + Long.toHexString(entry.getCrc()) + "-" + entry.getSize() + "/" + name;
        Path copy = cache.resolve(key);
        if (!Files.exists(copy)) {
            try (InputStream in = resource.openStream();
                    ObjectStore.Writer writer = ObjectStore.local(cache).create(key)) {
                byte[] buffer = new byte[COPY_BUFFER_BYTES];
                for (int count; (count = in.readNBytes(buffer, 0, buffer.length)) > 0; ) {
                    writer.write(ByteBuffer.wrap(buffer, 0, count));
                }
                writer.commit();
            }
        }
        return copy;
    }
}
