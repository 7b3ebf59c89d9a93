package omnigraph.storage.cloud;

import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;

/** Signature Version 4, with the AWS SDK's signer and its chain of credentials. */
final class S3Signer implements Signer {
    /** An address, or a name of one label, has no room for the bucket's name before it. */
    private static final Pattern BARE_HOST = Pattern.compile("[0-9.]+|[^.]+");

    private final AwsV4HttpSigner signer = AwsV4HttpSigner.create();
    private final String region;
    private final String address;
    private final AwsCredentialsProvider credentials;

    S3Signer(String bucket, Settings settings) {
        URI endpoint = settings.endpoint("AWS_ALLOW_HTTP", "AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL");
        region = region(settings, endpoint);
        if (endpoint == null) {
            endpoint = Settings.address(
                    "the endpoint of AWS_REGION",
                    "https://s3.%s.amazonaws.com%s".formatted(region, region.startsWith("cn-") ? ".cn" : ""));
        }
        boolean inPath = settings.flag("AWS_S3_FORCE_PATH_STYLE")
                || !bucket.matches("[a-z0-9-]+")
                || BARE_HOST.matcher(endpoint.getHost()).matches();
        address = inPath ? endpoint + "/" + bucket : endpoint.toString().replaceFirst("://", "://" + bucket + ".");
        credentials = credentials(settings);
    }

    @Override
    public Signed sign(Call call) {
        URI uri = URI.create(address + call.pathAndQuery());
        SdkHttpRequest.Builder request = SdkHttpRequest.builder()
                .method(SdkHttpMethod.fromValue(call.method))
                .uri(uri);
        call.headers.forEach(request::putHeader);
        Body body = call.body;
        Map<String, String> headers = new HashMap<>();
        signer.sign(signing -> signing.identity(identity())
                        .request(request.build())
                        .payload(body == null ? null : body::open)
                        .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, "s3")
                        .putProperty(AwsV4HttpSigner.REGION_NAME, region)
                        .putProperty(AwsV4HttpSigner.DOUBLE_URL_ENCODE, false)
                        .putProperty(AwsV4HttpSigner.NORMALIZE_PATH, false)
                        // TLS protects the content. Over plain HTTP the signer covers it regardless.
                        .putProperty(AwsV4HttpSigner.PAYLOAD_SIGNING_ENABLED, false))
                .request()
                .forEachHeader((name, values) -> headers.put(name, values.getFirst()));
        return new Signed(uri, headers);
    }

    private AwsCredentials identity() {
        try {
            return credentials.resolveCredentials();
        } catch (SdkException e) {
            throw Settings.wrong("found no AWS credentials: " + e.getMessage());
        }
    }

    private static String region(Settings settings, @Nullable URI endpoint) {
        String region = settings.find("AWS_REGION", "AWS_DEFAULT_REGION");
        if (region != null) {
            return region;
        }
        if (settings.areOfThisProcess()) {
            try {
                return new AwsProfileRegionProvider().getRegion().id();
            } catch (SdkException _) {
                // The profile names none.
            }
        }
        // Other servers than Amazon's mostly have this one region.
        return endpoint != null ? "us-east-1" : settings.require("AWS_REGION");
    }

    private static AwsCredentialsProvider credentials(Settings settings) {
        if (settings.find("AWS_ACCESS_KEY_ID") == null && settings.areOfThisProcess()) {
            return DefaultCredentialsProvider.builder()
                    .asyncCredentialUpdateEnabled(true)
                    .build();
        }
        String id = settings.require("AWS_ACCESS_KEY_ID");
        String secret = settings.require("AWS_SECRET_ACCESS_KEY");
        String token = settings.find("AWS_SESSION_TOKEN");
        return StaticCredentialsProvider.create(
                token == null
                        ? AwsBasicCredentials.create(id, secret)
                        : AwsSessionCredentials.create(id, secret, token));
    }
}
