package dev.shortlist.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Preconditions;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Sends requests over a few kept-alive connections to a port of this machine, each as soon as the last is answered. */
final class Load {
    private static final int CONNECTIONS = 8;

    /** @param seconds each request's time, in order */
    record Result(double perSecond, double[] seconds) {}

    private Load() {}

    static Result run(int port, List<byte[]> requests, Duration duration) {
        ExecutorService threads = Executors.newFixedThreadPool(CONNECTIONS);
        long end = System.nanoTime() + duration.toNanos();
        List<CompletableFuture<double[]>> clients = IntStream.range(0, CONNECTIONS)
                .mapToObj(client -> CompletableFuture.supplyAsync(() -> send(port, requests, end), threads))
                .toList();
        double[] seconds = clients.stream()
                .map(CompletableFuture::join)
                .flatMapToDouble(Arrays::stream)
                .sorted()
                .toArray();
        threads.shutdown();
        return new Result(seconds.length / (duration.toMillis() / 1e3), seconds);
    }

    static byte[] request(String method, String path, String token, String body) {
        return (method + " " + path + " HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer " + token
                        + "\r\nContent-Length: " + body.getBytes(UTF_8).length + "\r\n\r\n" + body)
                .getBytes(UTF_8);
    }

    private static double[] send(int port, List<byte[]> requests, long end) {
        DoubleStream.Builder seconds = DoubleStream.builder();
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.setTcpNoDelay(true);
            BufferedReader in =
                    new BufferedReader(new InputStreamReader(socket.getInputStream(), StandardCharsets.ISO_8859_1));
            for (int i = 0; System.nanoTime() < end; i++) {
                long start = System.nanoTime();
                socket.getOutputStream().write(requests.get(i % requests.size()));
                String status = in.readLine();
                Preconditions.checkState(status.contains(" 200 "), status);
                long length = 0;
                for (String header = in.readLine(); !header.isEmpty(); header = in.readLine()) {
                    length = header.startsWith("Content-Length: ")
                            ? Long.parseLong(header.substring("Content-Length: ".length()))
                            : length;
                }
                com.google.common.io.CharStreams.skipFully(in, length);
                seconds.add((System.nanoTime() - start) / 1e9);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return seconds.build().toArray();
    }
}
