package dev.bobbin.client;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Calls one daemon. */
final class RestClient {
    static final byte[] NO_BODY = new byte[0];
    static final ObjectMapper MAPPER = new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    private static final int CONNECT_MILLIS = 10_000;
    private static final int PROBE_MILLIS = 3000;
    private static final int READ_MILLIS = 60_000;

    private final Transport transport;
    private final Optional<String> token;
    private final String daemon;
    private final String address;
    private final String remedy;

    /**
     * Connects only when it is called.
     *
     * @param token to send with every call
     * @param daemon what to call it in messages
     * @param address {@code host:port}
     * @param remedy what the user can do if it does not answer
     */
    RestClient(Transport transport, Optional<String> token, String daemon, String address, String remedy) {
        this.transport = transport;
        this.token = token;
        this.remedy = remedy;
        this.daemon = daemon;
        this.address = address;
    }

    /** Asks each of several ResourceManagers for its role, briefly. */
    static RestClient activeOf(List<RestClient> managers) throws IOException {
        List<String> answers = new ArrayList<>();
        for (RestClient manager : managers) {
            HttpURLConnection connection = manager.connection("/role");
            connection.setConnectTimeout(PROBE_MILLIS);
            connection.setReadTimeout(PROBE_MILLIS);
            try {
                if (manager.read(manager.exchange(connection, NO_BODY), String.class)
                        .equals("ACTIVE")) {
                    return manager;
                }
                answers.add(manager.address + " is a standby");
            } catch (RestException e) {
                answers.add(manager.address + " does not answer");
            }
        }
        throw new RestException(
                RestException.UNREACHABLE, "No ResourceManager is active: " + String.join(", ", answers) + ".");
    }

    String address() {
        return address;
    }

    RestClient with(String otherToken) {
        return new RestClient(transport, Optional.of(otherToken), daemon, address, remedy);
    }

    /** Escapes text for a path segment or a query value. */
    static String escape(Object text) {
        return URLEncoder.encode(text.toString(), StandardCharsets.UTF_8).replace("+", "%20");
    }

    <T> T get(String path, Class<T> type) throws IOException {
        return read(open(path), type);
    }

    InputStream open(String path) throws IOException {
        return exchange(connection(path), NO_BODY);
    }

    <T> T change(String method, String path, Class<T> type) throws IOException {
        return change(method, path, NO_BODY, type);
    }

    <T> T change(String method, String path, byte[] body, Class<T> type) throws IOException {
        HttpURLConnection connection = connection(path);
        connection.setRequestMethod(method);

        connection.setRequestProperty(
                "Content-Type", method.equals("PUT") ? "application/json" : "application/octet-stream");
        connection.setDoOutput(true);
        return read(exchange(connection, body), type);
    }

    private HttpURLConnection connection(String path) throws IOException {
        HttpURLConnection connection = transport.connection(address, "/api/v1" + path);
        token.ifPresent(secret -> connection.setRequestProperty("Authorization", "Bearer " + secret));
        connection.setConnectTimeout(CONNECT_MILLIS);
        connection.setReadTimeout(READ_MILLIS);
        connection.setRequestProperty("Accept", "application/json");
        return connection;
    }

    private InputStream exchange(HttpURLConnection connection, byte[] body) throws IOException {
        int status;
        try {
            if (connection.getDoOutput()) {
                connection.getOutputStream().write(body);
            }
            status = connection.getResponseCode();
        } catch (IOException e) {
            String cause = e instanceof UnknownHostException ? "unknown host" : e.getMessage();
            throw new RestException(
                    RestException.UNREACHABLE,
                    "The " + daemon + " at " + address + " does not answer (" + cause + "). " + remedy);
        }
        if (status == HttpURLConnection.HTTP_OK) {
            return connection.getInputStream();
        }
        try (InputStream error = connection.getErrorStream()) {
            JsonNode message = error == null
                    ? MAPPER.missingNode()
                    : MAPPER.readTree(error).at("/RemoteException/message");
            throw message.isTextual() ? new RestException(status, message.asText()) : foreign(status);
        } catch (JacksonException e) {
            throw foreign(status);
        }
    }

    private <T> T read(InputStream body, Class<T> type) throws IOException {
        try (body) {
            return MAPPER.readValue(body, type);
        } catch (JacksonException e) {
            throw foreign(HttpURLConnection.HTTP_OK);
        }
    }

    private RestException foreign(int status) {
        return new RestException(
                status, "The server at " + address + " is not a Bobbin " + daemon + " (HTTP status " + status + ").");
    }
}
