package dev.shortlist.rest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.shortlist.signin.SignInSettings;
import java.io.IOException;
import java.math.BigInteger;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TlsTest extends ServedTest {
    private static X509Certificate selfSigned(KeyPair keys) throws Exception {
        X500Name name = new X500Name("CN=localhost");
        String algorithm = keys.getPrivate().getAlgorithm().equals("EC") ? "SHA256withECDSA" : "SHA256withRSA";
        return new JcaX509CertificateConverter()
                .getCertificate(new JcaX509v3CertificateBuilder(
                                name,
                                BigInteger.ONE,
                                SmallProvider.inMinutes(-5),
                                SmallProvider.inMinutes(60),
                                name,
                                keys.getPublic())
                        .build(new JcaContentSignerBuilder(algorithm).build(keys.getPrivate())));
    }

    private Path pem(String name, Object content) throws IOException {
        try (JcaPEMWriter writer = new JcaPEMWriter(Files.newBufferedWriter(directory.resolve(name)))) {
            writer.writeObject(content);
        }
        return directory.resolve(name);
    }

    private Server start(TlsFiles tls, boolean behindProxy) {
        return Server.start(services, new Listener("127.0.0.1", 0, tls, behindProxy), SignInSettings.DEFAULT, null);
    }

    /** The RSA key is in OpenSSL's older form, and the EC key in PKCS #8. */
    @ParameterizedTest
    @ValueSource(strings = {"RSA", "EC"})
    void httpsIsServedFromPemFilesWithASecureCookieAndHsts(String algorithm) throws Exception {
        KeyPair keys = KeyPairGenerator.getInstance(algorithm).generateKeyPair();
        X509Certificate certificate = selfSigned(keys);
        KeyStore trusted = KeyStore.getInstance("PKCS12");
        trusted.load(null, null);
        trusted.setCertificateEntry("server", certificate);
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(trusted);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(null, trust.getTrustManagers(), null);
        Path key = pem(
                "key.pem",
                algorithm.equals("RSA") ? keys.getPrivate() : new JcaPKCS8Generator(keys.getPrivate(), null));
        try (Server secure = start(new TlsFiles(pem("cert.pem", certificate), key), false)) {
            HttpResponse<Void> signedIn = HttpClient.newBuilder()
                    .sslContext(tls)
                    .build()
                    .send(
                            HttpRequest.newBuilder(URI.create("https://localhost:" + secure.port() + "/sign-in"))
                                    .header("Connection", "close")
                                    .POST(HttpRequest.BodyPublishers.ofString("token=" + admin.token()))
                                    .build(),
                            HttpResponse.BodyHandlers.discarding());
            assertThat(signedIn.headers().firstValue("Set-Cookie").orElseThrow())
                    .contains("Secure");
            assertThat(signedIn.headers().firstValue("Strict-Transport-Security"))
                    .contains("max-age=31536000");
        }
    }

    @Test
    void filesThatCannotServeAreNamed() throws Exception {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        Path certificate = pem("cert.pem", selfSigned(generator.generateKeyPair()));
        Path other = pem(
                "other.pem", new JcaPKCS8Generator(generator.generateKeyPair().getPrivate(), null));
        assertThatThrownBy(() -> start(new TlsFiles(certificate, other), false))
                .hasMessageContaining("other.pem is not the key of");
        assertThatThrownBy(() -> start(new TlsFiles(certificate, certificate), false))
                .hasMessageContaining("holds no PEM private key");
        assertThatThrownBy(() -> start(new TlsFiles(directory.resolve("gone.pem"), other), false))
                .hasMessageContaining("Cannot use");
    }

    @Test
    void plainHttpBeyondLoopbackIsRefused() {
        assertThatThrownBy(() -> new Listener("0.0.0.0", 0, null, false))
                .hasMessageContainingAll("--tls-cert", "--behind-tls-proxy");
        assertThat(new Listener("0.0.0.0", 0, null, true).url(80)).isEqualTo("http://0.0.0.0:80");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void forwardedHeadersCountOnlyBehindAStatedProxy(boolean behindProxy) {
        try (Server plain = start(null, behindProxy)) {
            Client.Reply signedIn = new Client(plain.port(), null)
                    .unchecked(
                            "POST",
                            "/sign-in",
                            HttpRequest.BodyPublishers.ofString("token=" + admin.token()),
                            "X-Forwarded-Proto",
                            "https",
                            "X-Forwarded-For",
                            "192.0.2.1, 192.0.2.2");
            assertThat(signedIn.headers().firstValue("Set-Cookie").orElseThrow().contains("Secure"))
                    .isEqualTo(behindProxy);
            assertThat(admin.get("/api/audit").json(200).at("/0/subject").asText())
                    .isEqualTo(behindProxy ? "address 192.0.2.2" : "address 127.0.0.1");
        }
    }
}
