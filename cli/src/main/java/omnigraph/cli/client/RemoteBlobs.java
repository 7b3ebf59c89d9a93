package omnigraph.cli.client;

import static java.util.Objects.requireNonNullElse;

import java.util.Base64;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import omnigraph.async.wire.Target;
import omnigraph.cli.http.Refusal;
import omnigraph.cli.http.Request;
import omnigraph.cli.http.Response;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.blob.BlobSelector;

/** Reads one cell through a server. */
record RemoteBlobs(ServerClient server, String graph, Target target, BlobSelector cell) {
    private static final Pattern DIGEST = Pattern.compile("sha-256=:([A-Za-z0-9+/]{43}=):");
    private static final Pattern PART = Pattern.compile("bytes (\\d{1,18})-(\\d{1,18})/(\\d{1,18})");
    private static final Pattern NUMBER = Pattern.compile("\\d{1,18}");
    private static final Pattern ANY = Pattern.compile(".+");
    private static final int PARTIAL = 206, ELSEWHERE = 302;

    /** The answer to a HEAD has no body to say what is wrong, so this asks for a byte unless the value has none. */
    BlobFacts describe() {
        try (Response first = server.stream(request("GET").header("Range", "bytes=0-0"))) {
            return facts(first);
        } catch (Refusal refusal) {
            if (!refusal.code().equals("range_not_satisfiable")) {
                throw refusal;
            }
        }
        try (Response head = server.stream(request("HEAD"))) {
            return facts(head);
        }
    }

    BlobStream read(BlobStream.Range range) {
        Request request = request("GET");
        if (!range.isAll()) {
            request.header(
                            "Range",
                            "bytes=" + range.start() + "-" + (range.end() == Long.MAX_VALUE ? "" : range.end() - 1))
                    .header("If-Range", range.ifSame());
        }
        Response response = server.stream(request);
        BlobFacts.Managed value = facts(response).managed();
        long start = 0, end = value.size();
        if (response.status() == PARTIAL) {
            Matcher part = header(response, "Content-Range", PART);
            start = Long.parseLong(part.group(1));
            end = Long.parseLong(part.group(2)) + 1;
        }
        boolean isAsked = start == range.start() && end == Math.min(range.end(), value.size());
        if (!isAsked && !(range.ifSame() != null && end - start == value.size())) {
            throw altered("Range");
        }
        return new BlobStream(value, start, end - start, response);
    }

    private Request request(String method) {
        Request request = Words.add(Request.read(method, graph + "/blob"), cell);
        return switch (target) {
            case Target.Head(String branch) -> request.parameter("branch", branch);
            case Target.Pinned(String commit) -> request.parameter("snapshot", commit);
        };
    }

    private static BlobFacts facts(Response response) {
        String commit = header(response, "Omnigraph-Snapshot-Id", ANY).group();
        if (response.status() == ELSEWHERE) {
            return new BlobFacts.External(
                    commit, header(response, "Location", ANY).group());
        }
        String size = response.status() == PARTIAL
                ? header(response, "Content-Range", PART).group(3)
                : header(response, "Content-Length", NUMBER).group();
        byte[] digest = Base64.getDecoder()
                .decode(header(response, "Repr-Digest", DIGEST).group(1));
        return new BlobFacts.Managed(
                commit,
                Long.parseLong(size),
                header(response, "ETag", ANY).group(),
                HexFormat.of().formatHex(digest),
                header(response, "Content-Type", ANY).group());
    }

    private static Matcher header(Response response, String name, Pattern form) {
        Matcher value = form.matcher(requireNonNullElse(response.header(name), ""));
        if (!value.matches()) {
            throw altered(name);
        }
        return value;
    }

    private static GraphException altered(String header) {
        return new GraphException(
                ErrorCode.STORAGE_FAILED, "something between here and the server drops or alters the header " + header);
    }
}
