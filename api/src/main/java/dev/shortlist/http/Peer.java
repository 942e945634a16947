package dev.shortlist.http;

/**
 * The other end of a request.
 *
 * @param address the client's IP address
 * @param secure whether the client's connection is HTTPS, to the server or to a proxy before it
 */
public record Peer(String address, boolean secure) {}
