package omnigraph.storage.cloud;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;

import java.util.Base64;
import java.util.List;
import java.util.stream.Gatherers;
import omnigraph.storage.cloud.Traffic.Operation;
import omnigraph.storage.store.FailureClass;
import omnigraph.storage.store.ObjectStore.Item;

final class AzureDialect implements Dialect {
    private static final int MAX_PAGE_KEYS = 5000;
    private static final int PARALLEL_DELETES = 16;

    private final Transport transport;

    AzureDialect(Transport transport) {
        this.transport = transport;
    }

    @Override
    public String markHeader() {
        return "x-ms-meta-writer";
    }

    @Override
    public Call whole(Call put) {
        return put.header("x-ms-blob-type", "BlockBlob");
    }

    /** Azure cannot start a listing at a key, so the pages before {@code after} are as large as can be. */
    @Override
    public Page list(String prefix, String after, int wanted, String next) {
        Call call = new Call(Operation.LIST, "GET", prefix)
                .toBucket()
                .query("restype", "container")
                .query("comp", "list")
                .query("prefix", prefix)
                .query(
                        "maxresults",
                        Integer.toString(after.isEmpty() ? Math.min(wanted, MAX_PAGE_KEYS) : MAX_PAGE_KEYS))
                .query("marker", next);
        Xml page = Xml.parse(transport.send(call), "EnumerationResults");
        return new Page(
                page.all("Blobs/Blob").stream()
                        .filter(blob -> !blob.text("Properties/ResourceType").equals("directory"))
                        .map(blob ->
                                new Item(blob.text("Name"), Long.parseLong(blob.text("Properties/Content-Length"))))
                        .toList(),
                page.text("NextMarker"));
    }

    @Override
    public void deleteAll(List<String> keys) {
        keys.stream()
                .gather(Gatherers.mapConcurrent(
                        PARALLEL_DELETES, key -> transport.send(new Call(Operation.DELETE, "DELETE", key))))
                .filter(answer -> answer.failure() != FailureClass.NOT_FOUND)
                .forEach(Answer::orThrow);
    }

    @Override
    public Upload begin(String key, String mark) {
        return new Upload() {
            @Override
            public String send(int number, Body part) {
                // Rivals for a key share its blocks, whose ids must all be of one length.
                String id = Base64.getEncoder().encodeToString((mark + (100_000 + number)).getBytes(US_ASCII));
                transport.send(step("block").query("blockid", id).body(part)).orThrow();
                return id;
            }

            @Override
            public Call completion(List<String> parts) {
                return step("blocklist")
                        .header(markHeader(), mark)
                        .xml(parts.stream()
                                .map(id -> Xml.tag("Latest", id))
                                .collect(joining(
                                        "", "<?xml version=\"1.0\" encoding=\"utf-8\"?><BlockList>", "</BlockList>")));
            }

            // Azure has no such request. It drops uncommitted blocks after a week.
            @Override
            public void abort() {}

            private Call step(String name) {
                return new Call(Operation.UPLOAD, "PUT", key).query("comp", name);
            }
        };
    }
}
