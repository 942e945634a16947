package dev.shortlist.rest;

import dev.shortlist.ShortlistException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.eclipse.jetty.util.ssl.SslContextFactory;

/** The server's certificate, followed by any intermediate ones, and its private key, as PEM files. */
public record TlsFiles(Path certificate, Path key) {
    /** Jetty reads only key stores, so the two files are put into one in memory. */
    SslContextFactory.Server load() {
        try {
            Certificate[] chain = readChain();
            PrivateKey privateKey = readKey();
            requirePair(chain[0], privateKey);
            KeyStore store = KeyStore.getInstance("PKCS12");
            store.load(null, null);
            store.setKeyEntry("shortlist", privateKey, new char[0], chain);
            SslContextFactory.Server factory = new SslContextFactory.Server();
            factory.setKeyStore(store);
            factory.setKeyStorePassword("");
            return factory;
        } catch (IOException | GeneralSecurityException e) {
            throw ShortlistException.invalid(
                    "Cannot use " + certificate + " and " + key + " for TLS ("
                            + e.getClass().getSimpleName()
                            + "). Give a PEM certificate to --tls-cert, and its RSA or EC key to --tls-key, and check that the two are not swapped.",
                    e);
        }
    }

    private Certificate[] readChain() throws IOException, GeneralSecurityException {
        try (InputStream in = Files.newInputStream(certificate)) {
            Certificate[] chain = CertificateFactory.getInstance("X.509")
                    .generateCertificates(in)
                    .toArray(Certificate[]::new);
            if (chain.length == 0) {
                throw ShortlistException.invalid(
                        certificate + " holds no certificate. Give a PEM certificate to --tls-cert.");
            }
            return chain;
        }
    }

    private PrivateKey readKey() throws IOException {
        try (PEMParser pem = new PEMParser(Files.newBufferedReader(key))) {
            for (Object block = pem.readObject(); block != null; block = pem.readObject()) {
                if ((block instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : block)
                        instanceof PrivateKeyInfo found) {
                    return new JcaPEMKeyConverter()
                            .setAlgorithmMapping(X9ObjectIdentifiers.id_ecPublicKey, "EC")
                            .getPrivateKey(found);
                }
            }
        }
        throw ShortlistException.invalid(
                key + " holds no PEM private key without a password. Write one with: openssl pkey -in OLD -out NEW");
    }

    /** With another certificate's key, the server would start, and then fail every handshake. */
    private void requirePair(Certificate own, PrivateKey privateKey) throws GeneralSecurityException {
        Signature signature =
                Signature.getInstance(privateKey.getAlgorithm().equals("EC") ? "SHA256withECDSA" : "SHA256withRSA");
        signature.initSign(privateKey);
        byte[] signed = signature.sign();
        signature.initVerify(own.getPublicKey());
        if (!signature.verify(signed)) {
            throw ShortlistException.invalid(key + " is not the key of the first certificate in " + certificate
                    + ". Put the server's own certificate first, and give its key.");
        }
    }
}
