package omnigraph.storage.cloud;

import static omnigraph.storage.cloud.CloudStoreContract.fails;
import static omnigraph.storage.store.FailureClass.CONFIGURATION;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import omnigraph.storage.Root;
import omnigraph.storage.cloud.Traffic.Operation;
import omnigraph.storage.store.FailureClass;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Requests to a store are only signed here, never sent. */
@Timeout(60)
class SettingsTest {
    private static final String KEYS = " AWS_ACCESS_KEY_ID=id AWS_SECRET_ACCESS_KEY=secret";
    private static final String APPLICATION =
            "AZURE_STORAGE_ACCOUNT_NAME=fleet AZURE_TENANT_ID=north AZURE_CLIENT_ID=graphs AZURE_ALLOW_HTTP=true AZURE_AUTHORITY_HOST=";
    private static final Call READ = new Call(Operation.GET, "GET", "a b");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            depot | AWS_REGION=eu-west-1                  | https://depot.s3.eu-west-1.amazonaws.com
            de.pot | AWS_DEFAULT_REGION=cn-north-1        | https://s3.cn-north-1.amazonaws.com.cn/de.pot
            depot | AWS_ENDPOINT_URL=https://s3.example/  | https://depot.s3.example
            depot | AWS_ENDPOINT_URL_S3=https://store:9000 AWS_ENDPOINT_URL=https://other | https://store:9000/depot
            depot | AWS_ENDPOINT_URL_S3=https://s3.example AWS_S3_FORCE_PATH_STYLE=true   | https://s3.example/depot
            """)
    void aBucketIsInTheHostIfItCanBe(String bucket, String settings, String address) {
        assertThat(new S3Signer(bucket, settings(settings + KEYS)).sign(READ).uri())
                .hasToString(address + "/a%20b");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            AZURE_STORAGE_ACCOUNT=fleet AZURE_STORAGE_KEY=a2V5 | https://fleet.blob.core.windows.net
            AZURE_STORAGE_CONNECTION_STRING=AccountName=fleet;AccountKey=a2V5;EndpointSuffix=example | https://fleet.blob.example
            """)
    void anAccountIsInTheHost(String settings, String address) {
        assertThat(new AzureSigner("depot", settings(settings)).sign(READ).uri())
                .hasToString(address + "/depot/a%20b");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            s3 | AWS_ACCESS_KEY_ID=id                             | AWS_REGION is not set
            s3 | AWS_REGION=north                                 | AWS_ACCESS_KEY_ID is not set
            s3 | AWS_REGION=north AWS_ACCESS_KEY_ID=hunter2       | AWS_SECRET_ACCESS_KEY is not set
            s3 | AWS_ENDPOINT_URL_S3=http://127.0.0.1             | needs AWS_ALLOW_HTTP=true
            s3 | AWS_ENDPOINT_URL_S3=http://127.0.0.1 AWS_ALLOW_HTTP=yes | AWS_ALLOW_HTTP must be true or false
            s3 | AWS_ENDPOINT_URL_S3=https://me:hunter2@127.0.0.1 | AWS_ENDPOINT_URL_S3 must be
            s3 | AWS_ENDPOINT_URL=127.0.0.1:9000                  | AWS_ENDPOINT_URL must be
            az | AZURE_STORAGE_KEY=a2V5                           | AZURE_STORAGE_ACCOUNT_NAME is not set
            az | AZURE_STORAGE_ENDPOINT=http://127.0.0.1          | needs AZURE_ALLOW_HTTP=true
            az | AZURE_STORAGE_ACCOUNT=a                          | no Azure credentials
            az | AZURE_STORAGE_ACCOUNT=a AZURE_STORAGE_KEY=hunter2! | is not base64
            az | AZURE_STORAGE_ACCOUNT=a AZURE_STORAGE_SAS_TOKEN=sig=hunter2% | is not the query
            az | AZURE_STORAGE_ACCOUNT=a AZURE_CLIENT_SECRET=hunter2 | AZURE_TENANT_ID is not set
            az | AZURE_STORAGE_ACCOUNT=a AZURE_STORAGE_KEY=a2V5 OMNIGRAPH_STORE_TIMEOUT_MS=0 | OMNIGRAPH_STORE_TIMEOUT_MS must be
            """)
    void aWrongSettingIsNamedButNotQuoted(String scheme, String settings, String cause) {
        Root root = Root.parse(scheme + "://depot/a", settings(settings).values());

        fails(CONFIGURATION, root::objects)
                .withMessageContainingAll(scheme + "://depot", cause)
                .withMessageNotContaining("hunter2");
    }

    @Test
    void aTokenIsKeptWhileItLasts() throws IOException {
        try (MockServer entra =
                new MockServer(200, "{\"more\": {\"a\": [1]}, \"access_token\": \"t\", \"expires_in\": 3600}")) {
            var signer = new AzureSigner("depot", settings(APPLICATION + entra.address() + " AZURE_CLIENT_SECRET=a&b"));
            signer.sign(READ);

            assertThat(signer.sign(READ).headers()).containsEntry("authorization", "Bearer t");
            assertThat(entra.requests)
                    .singleElement()
                    .asString()
                    .contains(
                            "/north/oauth2/v2.0/token",
                            "client_id=graphs",
                            "client_secret=a%26b",
                            "storage.azure.com%2F.default");
        }
    }

    @Test
    void anExpiredTokenIsRenewedWithTheLatestWorkloadIdentity(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("token");
        try (MockServer entra = new MockServer(200, "{\"access_token\": \"t\", \"expires_in\": 0}")) {
            Map<String, String> values = settings(APPLICATION + entra.address()).values();
            values.put("AZURE_FEDERATED_TOKEN_FILE", file.toString());
            var tokens = new EntraTokens(new Settings(values));
            Files.writeString(file, "first\n");
            tokens.current();
            Files.writeString(file, "second\n");
            tokens.current();

            assertThat(entra.requests).hasSize(2).last().asString().contains("client_assertion=second");
        }
    }

    @Test
    void aManagedIdentityIsAskedForByItsClientId() throws IOException {
        try (MockServer host = new MockServer(200, "{\"access_token\": \"t\", \"expires_on\": \"9999999999\"}")) {
            var tokens =
                    new EntraTokens(settings("AZURE_STORAGE_CLIENT_ID=graphs IDENTITY_HEADER=proof IDENTITY_ENDPOINT="
                            + host.address() + "/msi"));

            assertThat(tokens.current()).isEqualTo("t");
            assertThat(host.requests)
                    .singleElement()
                    .asString()
                    .contains("/msi?", "client_id=graphs", "X-identity-header=[proof]");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            401 | {"error": "invalid_client", "error_description": "hunter2"} | CONFIGURATION | 401 invalid_client
            200 | {"access_token": hunter2                                    | CONFIGURATION | 200
            503 | hunter2                                                     | TRANSIENT     | 503
            """)
    void aRefusedTokenHasAClass(int status, String body, FailureClass expected, String reason) throws IOException {
        try (MockServer entra = new MockServer(status, body)) {
            var tokens = new EntraTokens(settings(APPLICATION + entra.address() + " AZURE_CLIENT_SECRET=hunter2"));

            fails(expected, tokens::current).withMessageEndingWith(reason).withMessageNotContaining("hunter2");
        }
    }

    private static Settings settings(String assignments) {
        Map<String, String> values = new HashMap<>();
        for (String assignment : assignments.split(" ", -1)) {
            String[] pair = assignment.split("=", 2);
            values.put(pair[0], pair[1]);
        }
        return new Settings(values);
    }
}
