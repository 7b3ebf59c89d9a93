package omnigraph.dataplane;

import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.impl.KeyStoreHelper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;

/** The PEM files of a server's certificate chain, its own certificate first, and of its unencrypted key. */
public record Tls(Path certificate, Path key) {

    /** Fails now for what would otherwise fail every handshake. */
    PemKeyCertOptions load(Vertx vertx) {
        var options = new PemKeyCertOptions().setCertValue(read(certificate)).setKeyValue(read(key));
        boolean matches;
        try {
            matches = isPair(options.loadKeyStore(vertx));
        } catch (Exception e) {
            throw GraphException.invalidInput(
                    "%s and %s are not a PEM certificate and its unencrypted RSA or EC key: %s"
                            .formatted(certificate, key, e.getMessage()));
        }
        if (!matches) {
            throw GraphException.invalidInput(key + " is not the key of the first certificate in " + certificate);
        }
        return options;
    }

    /** Null if the files still hold what is in use. */
    @Nullable
    PemKeyCertOptions reload(Vertx vertx, PemKeyCertOptions inUse) {
        return read(certificate).equals(inUse.getCertValue()) && read(key).equals(inUse.getKeyValue())
                ? null
                : load(vertx);
    }

    private static boolean isPair(KeyStore store) throws GeneralSecurityException {
        String alias = store.aliases().nextElement();
        var secret = (PrivateKey) store.getKey(alias, KeyStoreHelper.DUMMY_PASSWORD.toCharArray());
        var signature = Signature.getInstance(secret.getAlgorithm().equals("EC") ? "SHA256withECDSA" : "SHA256withRSA");
        signature.initSign(secret);
        byte[] signed = signature.sign();
        signature.initVerify(store.getCertificate(alias).getPublicKey());
        return signature.verify(signed);
    }

    private static Buffer read(Path file) {
        try {
            return Buffer.buffer(Files.readAllBytes(file));
        } catch (IOException e) {
            throw GraphException.invalidInput("cannot read the TLS file " + file + ": " + e);
        }
    }
}
