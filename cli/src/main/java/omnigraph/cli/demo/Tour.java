package omnigraph.cli.demo;

import java.util.List;

/** Requests to paste into a shell. The other lines are comments, so that all of it can be pasted at once. */
public final class Tour {
    private static final String SCRIPT = """

            # Token for this run: TOKEN

            # The seven musical modes, and where each starts in a recording
            CURL URL/query \\
              -H 'Content-Type: application/json' -w '\\n' \\
              -d '{"query": "query playlist() { match { $r: Recording $r $p:plays $m } return { $p.second, $m.title } order { $p.second } }"}'

            # Follow edges: the modes that are up to two steps darker than Lydian
            CURL URL/query \\
              -H 'Content-Type: application/json' -w '\\n' \\
              -d '{"params": {"mode": "lydian"}, "query": "query darker($mode: String) { match { $m: Mode { slug: $mode } $m darkens{1,2} $d } return { $d.title, $d.about } }"}'

            # Commit a change, which will still be there on the next run
            CURL URL/mutate \\
              -H 'Content-Type: application/json' -w '\\n' \\
              -d '{"params": {"name": "A3"}, "query": "query add($name: String) { insert Note { name: $name, hertz: 220.0 } }"}'

            # Download the recording, a 5 MB Blob
            CURL -o modes.wav \\
              'URL/blob?entity=node&type=Recording&id=modes&property=audio'

            # Seek in it: only the eight seconds of Lydian, with the response headers
            CURL -r 2116844-2822443 -D - -o lydian.pcm \\
              'URL/blob?entity=node&type=Recording&id=modes&property=audio'

            # Paste these into another terminal. Ctrl-C here stops the server.
            """;

    private Tour() {}

    public static List<String> lines(String graphUrl, String token) {
        return SCRIPT.replace("CURL", "curl -sS -H 'Authorization: Bearer TOKEN'")
                .replace("URL", graphUrl)
                .replace("TOKEN", token)
                .lines()
                .toList();
    }
}
