package omnigraph.dataplane;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.interfaces.ECPublicKey;
import java.security.interfaces.RSAPublicKey;
import java.security.spec.MGF1ParameterSpec;
import java.security.spec.PSSParameterSpec;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import omnigraph.dataplane.oidc.Issuer;

/** An OpenID Connect issuer on loopback. It signs with the JDK alone, so it shares no code with the server. */
final class TestIssuer implements AutoCloseable {
    static final String AUDIENCE = "graphs";
    static final Signer FIRST = Signer.generate("first", "RS256");

    final AtomicInteger keyFetches = new AtomicInteger();
    /** Held by a test for as long as the key set must not be answered. */
    final Semaphore turn = new Semaphore(1);

    volatile List<JsonObject> published = List.of(FIRST.jwk());
    volatile int status = 200;

    private final HttpServer http;

    record Signer(String id, String algorithm, KeyPair pair) {
        static Signer generate(String id, String algorithm) {
            try {
                var generator = KeyPairGenerator.getInstance(
                        switch (algorithm) {
                            case "ES256" -> "EC";
                            case "EdDSA" -> "Ed25519";
                            default -> "RSA";
                        });
                if (!algorithm.equals("EdDSA")) {
                    generator.initialize(algorithm.equals("ES256") ? 256 : 2048);
                }
                return new Signer(id, algorithm, generator.generateKeyPair());
            } catch (GeneralSecurityException e) {
                throw new AssertionError(e);
            }
        }

        /** Without "alg", as some issuers publish it. */
        JsonObject jwk() {
            JsonObject jwk = new JsonObject().put("kid", id).put("use", "sig");
            return switch (pair.getPublic()) {
                case RSAPublicKey rsa ->
                    jwk.put("kty", "RSA")
                            .put("n", number(rsa.getModulus(), 256))
                            .put("e", number(rsa.getPublicExponent(), 3));
                case ECPublicKey ec ->
                    jwk.put("kty", "EC")
                            .put("crv", "P-256")
                            .put("x", number(ec.getW().getAffineX(), 32))
                            .put("y", number(ec.getW().getAffineY(), 32));
                default ->
                    jwk.put("kty", "OKP")
                            .put("crv", "Ed25519")
                            .put("x", number(new BigInteger(pair.getPublic().getEncoded()), 32));
            };
        }

        String sign(JsonObject claims) {
            return sign(new JsonObject().put("alg", algorithm).put("kid", id), claims);
        }

        String sign(JsonObject header, JsonObject claims) {
            String text = part(header) + "." + part(claims);
            try {
                var signer = Signature.getInstance(
                        switch (algorithm) {
                            case "ES256" -> "SHA256withECDSAinP1363Format";
                            case "EdDSA" -> "Ed25519";
                            case "PS256" -> "RSASSA-PSS";
                            default -> "SHA256withRSA";
                        });
                if (algorithm.equals("PS256")) {
                    signer.setParameter(new PSSParameterSpec("SHA-256", "MGF1", MGF1ParameterSpec.SHA256, 32, 1));
                }
                signer.initSign(pair.getPrivate());
                signer.update(text.getBytes(UTF_8));
                return text + "." + base64(signer.sign());
            } catch (GeneralSecurityException e) {
                throw new AssertionError(e);
            }
        }

        /** The last bytes of it. */
        private static String number(BigInteger value, int bytes) {
            byte[] padded = value.mod(BigInteger.ONE.shiftLeft(8 * bytes))
                    .setBit(8 * bytes)
                    .toByteArray();
            return base64(Arrays.copyOfRange(padded, 1, padded.length));
        }
    }

    TestIssuer() throws IOException {
        http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        http.createContext(
                "/realm/.well-known/openid-configuration",
                call -> answer(call, new JsonObject().put("issuer", url()).put("jwks_uri", url() + "/keys")));
        http.createContext("/realm/keys", call -> {
            keyFetches.incrementAndGet();
            turn.acquireUninterruptibly();
            turn.release();
            answer(call, keySet());
        });
        http.start();
    }

    static String part(JsonObject json) {
        return base64(json.toBuffer().getBytes());
    }

    static String base64(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }

    static long inSeconds(long seconds) {
        return Instant.now().getEpochSecond() + seconds;
    }

    String url() {
        return "http://127.0.0.1:" + http.getAddress().getPort() + "/realm";
    }

    Issuer settings() {
        return new Issuer(url(), AUDIENCE, null, null);
    }

    JsonObject keySet() {
        return new JsonObject().put("keys", published);
    }

    /** No two are alike, so each makes a token that no server has seen. */
    JsonObject claims(String subject) {
        return new JsonObject()
                .put("iss", url())
                .put("aud", AUDIENCE)
                .put("sub", subject)
                .put("exp", inSeconds(3600))
                .put("jti", UUID.randomUUID().toString());
    }

    String token(String subject) {
        return FIRST.sign(claims(subject));
    }

    @Override
    public void close() {
        turn.release();
        http.stop(0);
    }

    private void answer(HttpExchange call, JsonObject body) throws IOException {
        try (call) {
            call.sendResponseHeaders(status, 0);
            call.getResponseBody().write(body.toBuffer().getBytes());
        }
    }
}
