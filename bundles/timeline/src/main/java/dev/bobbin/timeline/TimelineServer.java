package dev.bobbin.timeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.KeyStores;
import dev.bobbin.config.Protection;
import dev.bobbin.daemon.security.Identities;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Posts entities as the daemon's user.
 *
 * @param dialect changes whenever the server cannot read a batch, which is then sent again
 */
record TimelineServer(
        HttpClient http,
        URI address,
        Identities identities,
        boolean negotiates,
        Duration timeout,
        AtomicReference<Dialect> dialect)
        implements Outbox.Destination {
    private static final Logger LOG = LoggerFactory.getLogger(TimelineServer.class);
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Duration TIMEOUT = Duration.ofMinutes(1);

    /** Answers that the batch itself may have caused. */
    private static final List<Integer> REFUSALS = List.of(400, 413, 500);

    static TimelineServer of(Configuration configuration, Identities identities) {
        Settings settings = configuration.settings();
        Protection protection = configuration.protection();
        HttpClient.Builder http = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .proxy(HttpClient.Builder.NO_PROXY)
                .connectTimeout(TIMEOUT);
        if (protection.usesTls()) {
            KeyStores.client(configuration).ifPresent(http::sslContext);
        }
        boolean negotiates = settings.text("yarn.timeline-service.http-authentication.type")
                .filter(type -> !type.equalsIgnoreCase("simple"))
                .isPresent();
        return new TimelineServer(
                http.build(),
                address(configuration),
                identities,
                negotiates,
                TIMEOUT,
                new AtomicReference<>(Dialect.DOCUMENTED));
    }

    static URI address(Configuration configuration) {
        Settings settings = configuration.settings();
        Protection protection = configuration.protection();
        String host = settings.text("yarn.timeline-service.hostname").orElseThrow();
        return (protection.usesTls()
                        ? settings.parse("yarn.timeline-service.webapp.https.address", text -> url(protection, text))
                        : settings.parse("yarn.timeline-service.webapp.address", text -> url(protection, text)))
                .orElseGet(() -> url(protection, host + (protection.usesTls() ? ":8190" : ":8188")));
    }

    private static URI url(Protection protection, String authority) {
        URI url = URI.create(protection.url(authority) + "/ws/v1/timeline/");
        if (url.getHost() == null) {
            throw new IllegalArgumentException("'" + authority + "' is not of the form host:port");
        }
        return url;
    }

    private HttpResponse<byte[]> post(List<Entity> entities) throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(
                        URI.create(address + "?user.name=" + URLEncoder.encode(identities.daemonUser(), UTF_8)))
                .header("Content-Type", "application/json")
                .header("Accept", "application/json")
                .POST(HttpRequest.BodyPublishers.ofByteArray(
                        Objects.requireNonNull(dialect.get()).write(entities)));
        if (negotiates) {
            request.header("Authorization", "Negotiate " + identities.offerTo(address.getHost()));
        }
        return exchange(request.build());
    }

    @Override
    public void send(List<Entity> entities) throws IOException, InterruptedException {
        HttpResponse<byte[]> reply = post(entities);
        if (reply.statusCode() == HttpURLConnection.HTTP_BAD_REQUEST) {
            dialect.updateAndGet(Dialect::other);
            reply = post(entities);
        }
        if (reply.statusCode() != 200) {
            String fault = "it answers with status " + reply.statusCode();
            throw REFUSALS.contains(reply.statusCode())
                    ? new Outbox.BatchRefusedException(fault)
                    : new IOException(fault);
        }
        JsonNode errors = JSON.readTree(reply.body()).path("errors");
        if (!errors.isEmpty()) {
            LOG.warn(
                    "{} has not stored {} of {} events, such as {}",
                    this,
                    errors.size(),
                    entities.size(),
                    errors.path(0));
        }
    }

    /** A request's own time limit would end with the reply's headers. */
    private HttpResponse<byte[]> exchange(HttpRequest request) throws IOException, InterruptedException {
        Future<HttpResponse<byte[]>> reply = http.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray());
        try {
            return reply.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            throw new IOException("it has not answered within " + timeout.toMillis() + " ms", e);
        } catch (ExecutionException e) {
            throw new IOException(e.getCause());
        } finally {
            reply.cancel(true);
        }
    }

    @Override
    public String toString() {
        return "The timeline server at " + address;
    }
}
