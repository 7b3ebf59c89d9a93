package omnigraph.bench.overload;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.interfaces.RSAPublicKey;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import omnigraph.bench.JsonRoute;
import omnigraph.bench.OurServer;
import omnigraph.bench.Settings;
import omnigraph.bench.Workspace;

/** A thousand subjects with an RS256 token each, and a policy of a hundred rules that names ten of them in each. */
record Jwts(Path keySet, List<String> tokens) {
    private static final int RULES = 100, SUBJECTS_A_RULE = 10;

    /** Never called, since the keys are in a file. */
    private static final String ISSUER = "http://127.0.0.1:1";

    private static final String AUDIENCE = "bench", KEY_ID = "first";

    /** Also writes the tokens where many-tokens.lua reads them. */
    static Jwts issue() throws IOException {
        try {
            var generator = KeyPairGenerator.getInstance("RSA");
            generator.initialize(2048);
            KeyPair pair = generator.generateKeyPair();
            List<String> tokens = new ArrayList<>();
            while (tokens.size() < RULES * SUBJECTS_A_RULE) {
                tokens.add(sign(pair, "agent-" + tokens.size()));
            }
            Files.write(Workspace.WORK.resolve("tokens.txt"), tokens);
            return new Jwts(publish((RSAPublicKey) pair.getPublic()), tokens);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has RSA", e);
        }
    }

    /** A server of the graph in {@code folder}, to be called as the subject of the last rule. */
    OurServer serve(Path folder, Settings settings) throws IOException {
        List<String> options =
                List.of("--oidc-issuer", ISSUER, "--oidc-audience", AUDIENCE, "--oidc-jwks", "" + keySet);
        OurServer server = OurServer.start(
                folder, settings, policy(), serve -> serve.command().addAll(options));
        return new OurServer(server.process(), server.graph(), "Bearer " + tokens.getLast());
    }

    private static String policy() {
        var groups = new StringBuilder();
        var rules = new StringBuilder();
        for (int rule = 0; rule < RULES; rule++) {
            groups.append(IntStream.range(rule * SUBJECTS_A_RULE, (rule + 1) * SUBJECTS_A_RULE)
                    .mapToObj(subject -> "'principal:agent-" + subject + "'")
                    .collect(Collectors.joining(", ", "  team-" + rule + ": [", "]\n")));
            rules.append(
                    "  - {id: rule-%d, allow: {actors: {group: team-%1$d}, actions: [read, change], branch_scope: %s}}\n"
                            .formatted(rule, rule % 2 == 0 ? "any" : "protected"));
        }
        return "version: 1\nprotected_branches: [main]\ngroups:\n" + groups + "rules:\n" + rules;
    }

    private static Path publish(RSAPublicKey key) throws IOException {
        Map<String, String> jwk = Map.of(
                "kty",
                "RSA",
                "kid",
                KEY_ID,
                "n",
                encode(key.getModulus().toByteArray()),
                "e",
                encode(key.getPublicExponent().toByteArray()));
        return Files.writeString(Workspace.WORK.resolve("keys.json"), JsonRoute.json(Map.of("keys", List.of(jwk))));
    }

    private static String sign(KeyPair pair, String subject) throws GeneralSecurityException {
        long expires = Instant.now().plus(Duration.ofDays(1)).getEpochSecond();
        String signed = encode(Map.of("alg", "RS256", "kid", KEY_ID)) + "."
                + encode(Map.of("iss", ISSUER, "aud", AUDIENCE, "sub", subject, "exp", expires));
        var signature = Signature.getInstance("SHA256withRSA");
        signature.initSign(pair.getPrivate());
        signature.update(signed.getBytes(UTF_8));
        return signed + "." + encode(signature.sign());
    }

    private static String encode(Map<String, ?> fields) {
        return encode(JsonRoute.json(fields).getBytes(UTF_8));
    }

    private static String encode(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }
}
