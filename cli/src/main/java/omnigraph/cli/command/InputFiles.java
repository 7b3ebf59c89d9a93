package omnigraph.cli.command;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemException;
import omnigraph.cli.output.SourceText;
import omnigraph.compiler.error.GraphException;

/** The files that options name. {@code -} is standard input. */
final class InputFiles {
    private static final String STDIN = "-";
    /** Catches a data file given in place of a schema or query. */
    private static final int TEXT_FILE_MAX_BYTES = 64 << 20;

    private InputFiles() {}

    static InputStream open(String file) {
        try {
            return file.equals(STDIN) ? System.in : new FileInputStream(file);
        } catch (FileNotFoundException e) {
            throw GraphException.invalidInput("cannot read " + e.getMessage());
        }
    }

    /** Negative if it is not known, as of a pipe. The kernel's own files claim to be empty. */
    static long length(String file) {
        long length = file.equals(STDIN) || !new File(file).isFile() ? 0 : new File(file).length();
        return length > 0 ? length : -1;
    }

    static byte[] bytes(String file) throws IOException {
        try (InputStream in = open(file)) {
            byte[] bytes = in.readNBytes(TEXT_FILE_MAX_BYTES + 1);
            if (bytes.length > TEXT_FILE_MAX_BYTES) {
                throw GraphException.limitExceeded("text_file_max_bytes", TEXT_FILE_MAX_BYTES, bytes.length)
                        .at(name(file));
            }
            return bytes;
        }
    }

    static SourceText source(String file) throws IOException {
        try {
            var text = StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes(file)));
            return new SourceText(name(file), text.toString());
        } catch (CharacterCodingException e) {
            throw GraphException.invalidInput(
                    name(file) + " is not UTF-8 text; if it is UTF-16 or in a code page, save it as UTF-8");
        }
    }

    static String name(String file) {
        return file.equals(STDIN) ? "<stdin>" : file;
    }

    /** Some failures of a file give its name as their whole message, and their cause only by their class. */
    static String describe(IOException failure) {
        return failure instanceof FileSystemException ? failure.toString() : String.valueOf(failure.getMessage());
    }
}
