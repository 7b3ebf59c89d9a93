package omnigraph.dataplane;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A new self-signed certificate for loopback, and a client's context that trusts only it. */
record TestCertificate(Tls files, SSLContext trust) {
    private static final String PASSWORD = "unimportant";

    static TestCertificate create(Path folder, String name) throws Exception {
        Path file = folder.resolve(name + ".p12");
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString()));
        command.addAll(List.of("-genkeypair -keyalg EC -alias a -dname CN=localhost -ext san=ip:127.0.0.1".split(" ")));
        command.addAll(List.of("-storepass", PASSWORD, "-keystore", file.toString()));
        assertThat(new ProcessBuilder(command).start().waitFor()).isZero();

        KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
        var files = new Tls(
                pem(
                        folder.resolve(name + ".crt"),
                        "CERTIFICATE",
                        store.getCertificate("a").getEncoded()),
                pem(
                        folder.resolve(name + ".key"),
                        "PRIVATE KEY",
                        store.getKey("a", PASSWORD.toCharArray()).getEncoded()));
        var managers = TrustManagerFactory.getInstance("PKIX");
        managers.init(store);
        var trust = SSLContext.getInstance("TLS");
        trust.init(null, managers.getTrustManagers(), null);
        return new TestCertificate(files, trust);
    }

    private static Path pem(Path file, String label, byte[] der) throws IOException {
        return Files.writeString(
                file,
                "-----BEGIN %s-----\n%s\n-----END %1$s-----\n"
                        .formatted(label, Base64.getMimeEncoder().encodeToString(der)));
    }
}
