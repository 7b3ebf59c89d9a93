package omnigraph.graph.disk;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;

/** What a power loss would spare of a real folder. Not thread-safe. */
final class Platter {
    private static final int SECTOR_BYTES = 512;

    sealed interface Node {}

    static final class File implements Node {
        /** A hard link, which outlives the file's names and keeps its inode from being used again. */
        private final Path pin;

        /** The sectors of a failed sync. Linux takes them for clean, so no later sync writes them. */
        private final BitSet dropped = new BitSet();

        private byte[] durable = {};

        private File(Path pin) {
            this.pin = pin;
        }

        void dirty(long position, int length) {
            dropped.clear((int) (position / SECTOR_BYTES), (int) Math.ceilDiv(position + length, SECTOR_BYTES));
        }
    }

    static final class Folder implements Node {
        private final Path path;
        private Map<String, Node> durable = Map.of();

        private Folder(Path path) {
            this.path = path;
        }
    }

    private final Path top;
    private final Path pins;
    private final Predicate<Synced> ignored;
    private final Map<Object, Node> nodes = new HashMap<>();
    private final Set<Path> damaged = new HashSet<>();

    Platter(Path top, Path pins, Predicate<Synced> ignored) throws IOException {
        this.top = Files.createDirectories(top);
        this.pins = Files.createDirectories(pins);
        this.ignored = ignored;
    }

    Node node(Path path) throws IOException {
        BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
        Object identity = attributes.isDirectory() ? path : attributes.fileKey();
        if (!nodes.containsKey(identity)) {
            Path pin = pins.resolve(Integer.toString(nodes.size()));
            nodes.put(identity, attributes.isDirectory() ? new Folder(path) : new File(Files.createLink(pin, path)));
        }
        return nodes.get(identity);
    }

    void sync(Node node, Path path) throws IOException {
        if (!path.startsWith(top)) {
            // The folders above the disk are none of its business.
            return;
        }
        String name = top.relativize(path).toString();
        switch (node) {
            case Folder folder -> {
                if (!ignored.test(new Synced(name, ""))) {
                    folder.durable = entries(folder);
                }
            }
            case File file -> {
                byte[] cached = Files.readAllBytes(file.pin);
                if (!ignored.test(new Synced(name, new String(cached, 0, Math.min(4, cached.length), ISO_8859_1)))) {
                    file.durable = writeBack(file, cached, cached.length, _ -> true);
                }
            }
        }
    }

    void failSync(Node node) throws IOException {
        if (node instanceof File file) {
            byte[] cached = Files.readAllBytes(file.pin);
            byte[] durable = Arrays.copyOf(file.durable, cached.length);
            for (int from = 0; from < cached.length; from += SECTOR_BYTES) {
                int to = Math.min(from + SECTOR_BYTES, cached.length);
                if (!Arrays.equals(cached, from, to, durable, from, to)) {
                    file.dropped.set(from / SECTOR_BYTES);
                }
            }
        }
    }

    /** Leaves in the folder what was synced, and a random part of the rest. */
    void losePower(Random random) throws IOException {
        Map<Path, byte[]> files = new HashMap<>();
        Set<Path> folders = new TreeSet<>();
        survey((Folder) node(top), random, folders, files);
        MoreFiles.deleteDirectoryContents(top, RecursiveDeleteOption.ALLOW_INSECURE);
        MoreFiles.deleteDirectoryContents(pins, RecursiveDeleteOption.ALLOW_INSECURE);
        nodes.clear();
        for (Path folder : folders) {
            Files.createDirectories(folder);
        }
        for (var file : files.entrySet()) {
            ((File) node(Files.write(file.getKey(), file.getValue()))).durable = file.getValue();
        }
        for (Path path : folders) {
            Folder folder = (Folder) node(path);
            folder.durable = entries(folder);
        }
    }

    boolean isDamaged(Path path) {
        return damaged.contains(path);
    }

    private void survey(Folder folder, Random random, Set<Path> folders, Map<Path, byte[]> files) throws IOException {
        folders.add(folder.path);
        Map<String, Node> cached = entries(folder);
        Set<String> names = new TreeSet<>(cached.keySet());
        names.addAll(folder.durable.keySet());
        for (String name : names) {
            Path path = folder.path.resolve(name);
            // One draw each, so that the size of a file does not change the fate of the next.
            Random fate = new Random(random.nextLong());
            Node survivor = fate.nextBoolean() ? cached.get(name) : folder.durable.get(name);
            if (survivor instanceof Folder inner) {
                survey(inner, fate, folders, files);
            } else if (survivor instanceof File file) {
                files.put(path, remains(file, path, fate));
            }
        }
    }

    private byte[] remains(File file, Path path, Random fate) throws IOException {
        byte[] cached = Files.readAllBytes(file.pin);
        int shorter = Math.min(cached.length, file.durable.length);
        int longer = Math.max(cached.length, file.durable.length);
        byte[] remains = switch (fate.nextInt(4)) {
            case 0 -> file.durable;
            case 1 -> writeBack(file, cached, cached.length, _ -> true);
            case 2 -> writeBack(file, cached, cached.length, _ -> fate.nextBoolean());
            default -> writeBack(file, cached, fate.nextInt(shorter, longer + 1), _ -> fate.nextBoolean());
        };
        if (!Arrays.equals(remains, cached)) {
            damaged.add(path);
        }
        return remains;
    }

    private static byte[] writeBack(File file, byte[] cached, int length, Predicate<Integer> written) {
        byte[] result = Arrays.copyOf(file.durable, length);
        int end = Math.min(length, cached.length);
        for (int from = 0, sector = 0; from < end; from += SECTOR_BYTES, sector++) {
            if (!file.dropped.get(sector) && written.test(sector)) {
                System.arraycopy(cached, from, result, from, Math.min(SECTOR_BYTES, end - from));
            }
        }
        return result;
    }

    private Map<String, Node> entries(Folder folder) throws IOException {
        Map<String, Node> entries = new TreeMap<>();
        if (Files.isDirectory(folder.path)) {
            try (DirectoryStream<Path> children = Files.newDirectoryStream(folder.path)) {
                for (Path child : children) {
                    try {
                        entries.put(child.getFileName().toString(), node(child));
                    } catch (NoSuchFileException _) {
                        // Lance has just renamed it.
                    }
                }
            }
        }
        return entries;
    }
}
