package omnigraph.cluster;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import omnigraph.compiler.error.GraphException;
import omnigraph.policy.YamlValue;

/** Reads the files that a configuration names, none of which may lie outside its folder. */
final class ConfigFiles {
    private static final int FILE_MAX_BYTES = 1 << 20;

    private final Path folder;

    ConfigFiles(Path folder) {
        this.folder = folder;
    }

    Path resolve(YamlValue name) {
        Path relative;
        try {
            relative = Path.of(name.text());
        } catch (InvalidPathException e) {
            throw name.error("this is not a path: " + e.getReason());
        }
        Path file = folder;
        for (Path part : relative) {
            if (relative.isAbsolute() || part.toString().equals("..")) {
                throw new Refusal(
                        "config_path_escape",
                        "%s: '%s' leaves the configuration's folder".formatted(name.place(), relative));
            }
            file = unlinked(file.resolve(part), name.place());
        }
        return file.normalize();
    }

    /** The file itself, or the {@code .gq} files directly in a folder. Hidden ones are left by editors and archivers. */
    List<Path> queryFiles(YamlValue name) {
        Path path = resolve(name);
        if (!Files.isDirectory(path)) {
            return List.of(path);
        }
        try (Stream<Path> children = Files.list(path)) {
            return children.filter(file -> String.valueOf(file.getFileName()).matches("[^.].*\\.gq"))
                    .sorted()
                    .map(file -> unlinked(file, name.place()))
                    .toList();
        } catch (IOException e) {
            throw name.error("cannot list the folder: " + e);
        }
    }

    /** {@code place} is where the file was asked for. */
    String read(Path file, String place) {
        String subject = place + ": " + name(file);
        try {
            if (!Files.isRegularFile(file)) {
                throw new Refusal(
                        "config_file_missing", subject + (Files.exists(file) ? " is not a file" : " does not exist"));
            }
            if (Files.size(file) > FILE_MAX_BYTES) {
                throw GraphException.limitExceeded("cluster_file_max_bytes", FILE_MAX_BYTES, Files.size(file))
                        .at(subject);
            }
            return Files.readString(file);
        } catch (CharacterCodingException _) {
            throw GraphException.invalidInput(subject + " is not UTF-8 text; save it as UTF-8");
        } catch (IOException e) {
            throw GraphException.invalidInput(subject + " cannot be read: " + e);
        }
    }

    String name(Path file) {
        return folder.relativize(file).toString();
    }

    private Path unlinked(Path file, String place) {
        if (Files.isSymbolicLink(file)) {
            throw new Refusal("config_path_symlink", "%s: %s is a symbolic link".formatted(place, name(file)));
        }
        return file;
    }
}
