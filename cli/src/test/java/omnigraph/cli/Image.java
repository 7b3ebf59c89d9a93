package omnigraph.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What the last stage of the Dockerfile says. */
record Image(List<String> lines) {
    static Image read() throws IOException {
        String text = Files.readString(Omnigraph.PROJECT.resolve("Dockerfile")).replace("\\\n", "");
        return new Image(text.substring(text.lastIndexOf("\nFROM ")).lines().toList());
    }

    String only(String instruction) {
        return all(instruction).getFirst();
    }

    /** An instruction in its JSON form. */
    List<String> words(String instruction) throws IOException {
        return List.of(Omnigraph.JSON.readValue(only(instruction), String[].class));
    }

    Map<String, String> environment() {
        return all("ENV").stream()
                .map(pair -> pair.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    }

    List<String> all(String instruction) {
        return lines.stream()
                .filter(line -> line.startsWith(instruction + " "))
                .map(line -> line.substring(instruction.length() + 1))
                .toList();
    }
}
