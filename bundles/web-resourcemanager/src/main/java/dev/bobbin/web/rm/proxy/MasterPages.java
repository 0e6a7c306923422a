package dev.bobbin.web.rm.proxy;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.AttemptReport;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.config.KeyStores;
import dev.bobbin.web.http.HttpCall;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.http.Reply;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.URI;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.util.IO;
import org.jspecify.annotations.Nullable;

/** Fetches pages from applications' masters, which get the caller's name and none of its credentials. Thread-safe. */
final class MasterPages {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final List<String> ASKED = List.of(
            "Accept",
            "Accept-Encoding",
            "Accept-Language",
            "Content-Type",
            "If-Modified-Since",
            "If-None-Match",
            "Range",
            "User-Agent");
    private static final List<String> ANSWERED = List.of(
            "Cache-Control",
            "Content-Disposition",
            "Content-Encoding",
            "Content-Range",
            "Content-Security-Policy",
            "Content-Type",
            "ETag",
            "Expires",
            "Last-Modified",
            "X-Content-Type-Options",
            "X-Frame-Options");

    private final Configuration configuration;
    private @Nullable HttpClient client;

    MasterPages(Configuration configuration) {
        this.configuration = configuration;
    }

    /** The running master's page, or the one that it named when it unregistered. */
    static Optional<URI> homeOf(ApplicationReport application) {
        try {
            return application
                    .attempt()
                    .filter(attempt -> attempt.state() != AttemptReport.State.FAILED
                            && attempt.state() != AttemptReport.State.KILLED)
                    .map(attempt -> attempt.address().trackingUrl().strip())
                    .filter(url -> !url.isEmpty() && !url.equals("N/A"))
                    .map(url -> URI.create(url.contains("://") ? url : "http://" + url))
                    .filter(url -> url.getScheme().matches("https?") && url.getHost() != null);
        } catch (IllegalArgumentException malformed) {
            return Optional.empty();
        }
    }

    static URI resolve(URI page, String target) {
        if (target.isEmpty()) {
            return page;
        }
        // Browsers leave some characters in a query that a URI may not have.
        String escaped = Pattern.compile("[^\\w!$&'()*+,./:;=?@~%-]|%(?!\\p{XDigit}{2})")
                .matcher(target)
                .replaceAll(match -> URLEncoder.encode(match.group(), StandardCharsets.UTF_8));
        return URI.create(page.getScheme() + "://" + page.getRawAuthority()
                + page.getRawPath().replaceFirst("/+$", "") + "/" + escaped);
    }

    /** The reply has the master's headers beside {@code own}. */
    Reply fetch(HttpCall call, ApplicationId id, URI page, HttpFields own) throws IOException {
        HttpResponse<InputStream> answer;
        try {
            requireOrdinaryHost(page);
            answer = client().send(request(call, page), HttpResponse.BodyHandlers.ofInputStream());
        } catch (IOException e) {
            throw new HttpError(
                    HttpStatus.BAD_GATEWAY_502,
                    "The page of " + id + " at " + page.getRawAuthority() + " does not answer.");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("The server is stopping");
        }
        HttpFields.Mutable headers = HttpFields.build(own);
        ANSWERED.forEach(name -> answer.headers().allValues(name).forEach(value -> headers.add(name, value)));
        answer.headers()
                .firstValue("Location")
                .ifPresent(location -> headers.put("Location", throughProxy(location, page, id)));
        return new Reply.Raw(answer.statusCode(), headers, out -> copy(answer.body(), out));
    }

    /** The user has chosen the address, and must not reach through us what only this machine can. */
    private void requireOrdinaryHost(URI page) throws UnknownHostException {
        InetAddress own =
                InetAddress.getByName(configuration.address(Endpoint.WEB).getHostString());
        for (InetAddress address : InetAddress.getAllByName(page.getHost())) {
            if (address.isLinkLocalAddress()
                    || ((address.isLoopbackAddress() || address.isAnyLocalAddress()) && !own.isLoopbackAddress())) {
                throw HttpError.forbidden("The application's page is at " + address.getHostAddress()
                        + ", which the proxy does not fetch from.");
            }
        }
    }

    private static HttpRequest request(HttpCall call, URI page) throws IOException {
        HttpRequest.Builder request = HttpRequest.newBuilder(page)
                .timeout(PATIENCE)
                .method(call.method(), HttpRequest.BodyPublishers.ofByteArray(call.wholeBody()));
        ASKED.forEach(name -> call.header(name).forEach(value -> request.header(name, value)));
        return request.header(
                        "Cookie",
                        "proxy-user=" + URLEncoder.encode(call.caller().name(), StandardCharsets.UTF_8))
                .build();
    }

    /** A master that does not know of the proxy refers to its own pages by its own address. */
    private static String throughProxy(String location, URI page, ApplicationId id) {
        String origin = page.getScheme() + "://" + page.getRawAuthority();
        String local = location.startsWith(origin + "/") ? location.substring(origin.length()) : location;
        return local.startsWith("/") && !local.startsWith("//") && !local.startsWith("/proxy/")
                ? "/proxy/" + id + local
                : local;
    }

    /** Gives up on a master that falls silent, which would otherwise keep one of our threads. */
    private static void copy(InputStream body, OutputStream out) throws IOException {
        byte[] buffer = new byte[32 << 10];
        try (body) {
            for (int count = 0; count >= 0; count = read(body, buffer)) {
                out.write(buffer, 0, count);
            }
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The read fails if the alarm goes off.
    private static int read(InputStream body, byte[] buffer) throws IOException {
        CompletableFuture<Boolean> alarm =
                new CompletableFuture<Boolean>().orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        alarm.exceptionally(late -> {
            IO.close(body);
            return false;
        });
        try {
            return body.read(buffer);
        } finally {
            alarm.complete(true);
        }
    }

    /** Made when it is first needed, since that takes a noticeable part of a start. */
    private synchronized HttpClient client() {
        if (client == null) {
            HttpClient.Builder builder = HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .proxy(HttpClient.Builder.NO_PROXY)
                    .connectTimeout(Duration.ofSeconds(10));
            KeyStores.client(configuration).ifPresent(builder::sslContext);
            client = builder.build();
        }
        return client;
    }
}
