package omnigraph.storage.cloud;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import omnigraph.storage.cloud.Traffic.Operation;
import omnigraph.storage.store.ObjectStore.Item;
import software.amazon.awssdk.utils.Md5Utils;

final class S3Dialect implements Dialect {
    /** S3's limit for a page of a listing and for a batch of deletes. */
    private static final int MAX_KEYS = 1000;

    private final Transport transport;

    S3Dialect(Transport transport) {
        this.transport = transport;
    }

    @Override
    public String markHeader() {
        return "x-amz-meta-writer";
    }

    @Override
    public Call whole(Call put) {
        return put;
    }

    @Override
    public Page list(String prefix, String after, int wanted, String next) {
        Call call = new Call(Operation.LIST, "GET", prefix)
                .toBucket()
                .query("list-type", "2")
                .query("prefix", prefix)
                .query("max-keys", Integer.toString(Math.min(wanted, MAX_KEYS)))
                .query("start-after", next.isEmpty() ? after : "")
                .query("continuation-token", next);
        Xml page = Xml.parse(transport.send(call), "ListBucketResult");
        return new Page(
                page.all("Contents").stream()
                        .map(item -> new Item(item.text("Key"), Long.parseLong(item.text("Size"))))
                        .toList(),
                page.text("IsTruncated").equals("true") ? page.text("NextContinuationToken") : "");
    }

    @Override
    public void deleteAll(List<String> keys) {
        keys.stream().gather(Gatherers.windowFixed(MAX_KEYS)).forEach(batch -> {
            String document = batch.stream()
                    .map(key -> "<Object>" + Xml.tag("Key", key) + "</Object>")
                    .collect(joining("", "<Delete><Quiet>true</Quiet>", "</Delete>"));
            // The failure of one key comes as an Error in a 200, which fails the call.
            transport
                    .send(new Call(Operation.DELETE, "POST", batch.getFirst())
                            .toBucket()
                            .action("delete")
                            .header("content-md5", Md5Utils.md5AsBase64(document.getBytes(UTF_8)))
                            .xml(document))
                    .orThrow();
        });
    }

    @Override
    public Upload begin(String key, String mark) {
        Call start = new Call(Operation.UPLOAD, "POST", key).action("uploads").header(markHeader(), mark);
        String id = Xml.parse(transport.send(start.body(Body.of(new byte[0]))), "InitiateMultipartUploadResult")
                .text("UploadId");
        return new Upload() {
            @Override
            public String send(int number, Body part) {
                Call call = step("PUT").query("partNumber", Integer.toString(number));
                return transport.send(call.body(part)).orThrow().header("etag");
            }

            @Override
            public Call completion(List<String> parts) {
                return step("POST")
                        .xml(IntStream.range(0, parts.size())
                                .mapToObj(i -> "<Part>" + Xml.tag("PartNumber", i + 1) + Xml.tag("ETag", parts.get(i))
                                        + "</Part>")
                                .collect(joining("", "<CompleteMultipartUpload>", "</CompleteMultipartUpload>")));
            }

            // If this fails, the parts are left to the bucket's lifecycle rule.
            @Override
            public void abort() {
                transport.attempt(step("DELETE"));
            }

            private Call step(String method) {
                return new Call(Operation.UPLOAD, method, key).query("uploadId", id);
            }
        };
    }
}
