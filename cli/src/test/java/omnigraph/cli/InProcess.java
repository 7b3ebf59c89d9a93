package omnigraph.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import omnigraph.cli.output.StandardOutput;

/** Runs the command line in this process, which is far quicker than starting one. One run at a time. */
record InProcess(Map<String, String> environment) {
    Omnigraph.Result run(Object... args) {
        return run(InputStream.nullInputStream(), args);
    }

    Omnigraph.Result run(InputStream input, Object... args) {
        var out = new ByteArrayOutputStream();
        Omnigraph.Result result = run(input, out, args);
        return new Omnigraph.Result(result.exitCode(), out.toString(UTF_8), result.err());
    }

    /** An argument that is a list stands for its items. */
    Omnigraph.Result run(InputStream input, OutputStream out, Object... args) {
        String[] words = Stream.of(args)
                .flatMap(arg -> arg instanceof List<?> many ? many.stream() : Stream.of(arg))
                .map(Object::toString)
                .toArray(String[]::new);
        var err = new ByteArrayOutputStream();
        InputStream realInput = System.in;
        PrintStream realErrors = System.err;
        System.setIn(input);
        System.setErr(new PrintStream(err, true, UTF_8));
        try {
            int exitCode = ScopedValue.where(StandardOutput.ELSEWHERE, out).call(() -> Main.run(environment, words));
            return new Omnigraph.Result(exitCode, "", err.toString(UTF_8));
        } finally {
            System.setIn(realInput);
            System.setErr(realErrors);
        }
    }
}
