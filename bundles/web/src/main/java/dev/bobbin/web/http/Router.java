package dev.bobbin.web.http;

import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.daemon.security.AuditLog;
import dev.bobbin.host.PluginException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.Callback;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves a route table, and turns every refusal into Hadoop's error body. */
public final class Router extends Handler.Abstract {
    private static final Logger LOG = LoggerFactory.getLogger(Router.class);

    private final List<Mapping> mappings;
    private final Authenticator authenticator;
    private final Optional<AuditLog> audit;
    private final StatusMapper statuses;

    private record Mapping(PathTemplate template, Route route) {}

    /** Knows the refusals of one daemon. */
    @FunctionalInterface
    public interface StatusMapper {
        StatusMapper NONE = fault -> OptionalInt.empty();

        /** Empty for a fault that is none of them. */
        OptionalInt statusOf(Exception fault);
    }

    /** The audit log gets each change that a known caller makes, or is refused. */
    public Router(List<Route> routes, Authenticator authenticator, Optional<AuditLog> audit, StatusMapper statuses) {
        mappings = Stream.concat(Stream.of(Route.open("/routes", call -> table(routes))), routes.stream())
                .map(route -> new Mapping(PathTemplate.of(route.path()), route))
                .toList();
        this.authenticator = authenticator;
        this.audit = audit;
        this.statuses = statuses;
    }

    /** Lets whoever audits a server see all that it serves, and to whom. */
    private static Reply table(List<Route> routes) {
        return new Reply.Value(routes.stream()
                .map(route -> Json.object()
                        .put("method", route.method())
                        .put("path", route.path())
                        .put("access", route.access().name()))
                .toList());
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) {
        Reply reply;
        try {
            reply = answer(request, response);
        } catch (IOException | RuntimeException e) {
            HttpError error = asError(request, e);
            response.setStatus(error.status());
            reply = error.body();
        }
        // With a body left unread the connection will close, and the caller must be told not to use it again.
        if (!request.consumeAvailable()) {
            response.getHeaders().put(HttpFields.CONNECTION_CLOSE);
        }
        Replies.send(reply, request, response, callback);
        return true;
    }

    /** Answers for Jetty, when it refuses a request before any route sees it. */
    static boolean handleError(Request request, Response response, Callback callback) {
        String message = String.valueOf(request.getAttribute(ErrorHandler.ERROR_MESSAGE));
        Replies.send(new HttpError(response.getStatus(), message).body(), request, response, callback);
        return true;
    }

    private Reply answer(Request request, Response response) throws IOException {
        String path = Request.getPathInContext(request);
        List<String> segments = PathTemplate.segments(path);
        String method = methodOf(request);
        Set<String> allowed = new TreeSet<>();
        for (Mapping mapping : mappings) {
            Route route = mapping.route();
            Optional<Map<String, String>> variables = mapping.template().match(segments);
            if (variables.isPresent()
                    && (route.method().equals(method) || route.method().equals(Route.ANY))) {
                return answer(route, variables.get(), request, response);
            }
            variables.ifPresent(unused -> allowed.add(route.method()));
        }
        if (allowed.isEmpty()) {
            throw HttpError.notFound("Nothing is served at " + path);
        }
        response.getHeaders().put(HttpHeader.ALLOW, String.join(", ", allowed));
        if (method.equals("OPTIONS")) {
            // Hadoop's clients authenticate with this, and then rely on the cookie.
            return answer(Route.get(path, call -> new Reply.Text(out -> {})), Map.of(), request, response);
        }
        throw new HttpError(HttpStatus.METHOD_NOT_ALLOWED_405, path + " takes " + String.join(" or ", allowed));
    }

    /** A HEAD is answered as a GET is. */
    static String methodOf(Request request) {
        return request.getMethod().equals("HEAD") ? "GET" : request.getMethod();
    }

    private Reply answer(Route route, Map<String, String> variables, Request request, Response response)
            throws IOException {
        HttpCall call = new HttpCall(request, response, authenticator.identify(route, request, response), variables);
        AuditLog.Work<Reply, IOException> work = () -> route.action().answer(authenticator.admit(route, call));
        return route.changes() && audit.isPresent()
                ? audit.get().record(call.event(route.method(), Request.getPathInContext(request)), work)
                : work.run();
    }

    private HttpError asError(Request request, Exception fault) {
        String message = String.valueOf(fault.getMessage());
        if (fault instanceof HttpError error) {
            return error;
        }
        if (fault instanceof HttpException malformed) {
            return new HttpError(malformed.getCode(), String.valueOf(malformed.getReason()));
        }
        if (fault instanceof ConfigurationException) {
            return HttpError.badRequest(message);
        }
        OptionalInt status = statuses.statusOf(fault);
        if (status.isPresent()) {
            return new HttpError(status.getAsInt(), message);
        }
        if (fault instanceof PluginException refusal) {
            return new HttpError(status(refusal), message);
        }
        LOG.error("{} {} failed", request.getMethod(), request.getHttpURI().getPath(), fault);
        return new HttpError(
                HttpStatus.INTERNAL_SERVER_ERROR_500, "The server failed, and its log has the details: " + fault);
    }

    private static int status(PluginException refusal) {
        return switch (refusal.fault()) {
            case UNKNOWN -> HttpStatus.NOT_FOUND_404;
            case INVALID -> HttpStatus.BAD_REQUEST_400;
            case TOO_LARGE -> HttpStatus.PAYLOAD_TOO_LARGE_413;
            case CONFLICT -> HttpStatus.CONFLICT_409;
        };
    }
}
