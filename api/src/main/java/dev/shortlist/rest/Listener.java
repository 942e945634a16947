package dev.shortlist.rest;

import com.google.common.net.InetAddresses;
import dev.shortlist.ShortlistException;
import dev.shortlist.http.Peer;
import io.javalin.http.Context;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.Collections;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.ServerConnector;
import org.jspecify.annotations.Nullable;

/**
 * Where the server listens, and what protects its connections.
 *
 * @param port the port, or 0 for any free port
 * @param tls null if the server speaks plain HTTP
 * @param behindTlsProxy whether the operator has stated that a proxy provides TLS, and so that forwarded headers can be trusted
 */
public record Listener(String host, int port, @Nullable TlsFiles tls, boolean behindTlsProxy) {
    public Listener {
        if (tls == null && !behindTlsProxy && !isLoopback(host)) {
            throw ShortlistException.invalid(
                    "On " + host + ", tokens and customers' data would cross the network unencrypted."
                            + " Pass --tls-cert and --tls-key, or --behind-tls-proxy if a proxy provides TLS.");
        }
    }

    /** Plain HTTP on any free port of this machine. */
    public static Listener onLoopback() {
        return new Listener("127.0.0.1", 0, null, false);
    }

    public String url(int boundPort) {
        return (tls == null ? "http://" : "https://") + (host.contains(":") ? "[" + host + "]" : host) + ":"
                + boundPort;
    }

    Connector connector(org.eclipse.jetty.server.Server jetty, HttpConfiguration http) {
        ServerConnector connector;
        if (tls == null) {
            connector = new ServerConnector(jetty, new HttpConnectionFactory(http));
        } else {
            // There is one certificate, so a health check may ask by an address that the certificate does not name.
            http.addCustomizer(new SecureRequestCustomizer(false));
            connector = new ServerConnector(jetty, tls.load(), new HttpConnectionFactory(http));
        }
        connector.setHost(host);
        connector.setPort(port);
        return connector;
    }

    /** Only the last address in X-Forwarded-For is the proxy's own statement. The client can have written the others. */
    Peer peerOf(Context context) {
        String forwarded = String.join(",", Collections.list(context.req().getHeaders("X-Forwarded-For")));
        String last = forwarded.substring(forwarded.lastIndexOf(',') + 1).strip();
        return new Peer(
                behindTlsProxy && InetAddresses.isInetAddress(last)
                        ? last
                        : context.req().getRemoteAddr(),
                tls != null || behindTlsProxy);
    }

    private static boolean isLoopback(String host) {
        try {
            return !host.isBlank()
                    && Arrays.stream(InetAddress.getAllByName(host)).allMatch(InetAddress::isLoopbackAddress);
        } catch (UnknownHostException e) {
            throw ShortlistException.invalid(
                    "Cannot listen on " + host + " (no such address here). Choose another --host.", e);
        }
    }
}
