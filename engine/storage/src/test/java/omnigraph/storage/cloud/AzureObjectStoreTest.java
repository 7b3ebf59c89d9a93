package omnigraph.storage.cloud;

import static omnigraph.storage.cloud.TestStore.ACCOUNT;
import static omnigraph.storage.cloud.TestStore.SECRET;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Base64;
import java.util.List;
import java.util.Map;
import javax.crypto.spec.SecretKeySpec;
import omnigraph.storage.Root;
import omnigraph.storage.cloud.FaultProxy.Fault;
import omnigraph.storage.store.FailureClass;
import omnigraph.storage.store.ObjectStore;
import org.junit.jupiter.api.Test;

class AzureObjectStoreTest extends CloudStoreContract {
    AzureObjectStoreTest() {
        super(TestStore.AZURE);
    }

    /** A shared access signature covers no header. */
    @Override
    Map<String, String> tolerateStripping(String... headers) {
        proxy.always(_ -> true, new Fault.Strip(List.of(headers)));
        return withSignature();
    }

    @Override
    Map<String, String> withSecret(String secret) {
        return Map.of("AZURE_STORAGE_ACCOUNT_KEY", secret);
    }

    @Test
    void aSharedAccessSignatureWorksAndStaysOutOfMessages() {
        ObjectStore store = distantRoot(withSignature()).objects();
        assertThat(store.putIfAbsent("k", BYTES)).isTrue();
        assertThat(store.list("")).containsExactly("k");

        proxy.cut();
        fails(FailureClass.TRANSIENT, () -> store.get("k")).withMessageNotContaining("sig=");
    }

    @Test
    void aConnectionStringHoldsEverySetting() {
        open().replace("k", BYTES);
        String text =
                "DefaultEndpointsProtocol=http;AccountName=%s;AccountKey=%s;BlobEndpoint=http://127.0.0.1:%d/%1$s;"
                        .formatted(ACCOUNT, SECRET, server.port());
        Root same =
                Root.parse(root.toString(), Map.of("AZURE_STORAGE_CONNECTION_STRING", text, "AZURE_ALLOW_HTTP", "1"));

        assertThat(same.objects().get("k")).isEqualTo(BYTES);
    }

    private static Map<String, String> withSignature() {
        String expiry = "2999-01-01T00:00:00Z";
        String signature = AzureSigner.hmac(
                new SecretKeySpec(Base64.getDecoder().decode(SECRET), "HmacSHA256"),
                String.join("\n", ACCOUNT, "rwdlc", "b", "co", "", expiry, "", "", "2019-12-12", ""));
        String query = Call.encode(
                Map.of("sv", "2019-12-12", "ss", "b", "srt", "co", "sp", "rwdlc", "se", expiry, "sig", signature));
        return Map.of("AZURE_STORAGE_ACCOUNT_KEY", "", "AZURE_STORAGE_SAS_TOKEN", "?" + query);
    }
}
