package dev.bobbin.web.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.daemon.security.AuditLog;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Fields;
import org.eclipse.jetty.util.URIUtil;

/** A request that has matched a route. Readers throw {@link HttpError} for what the caller got wrong. */
public final class HttpCall {
    private static final int MAX_BODY_BYTES = 1 << 20;

    private final Request request;
    private final Response response;
    private final Caller caller;
    private final Map<String, String> variables;
    private final Fields query;

    HttpCall(Request request, Response response, Caller caller, Map<String, String> variables) {
        this.request = request;
        this.response = response;
        this.caller = caller;
        this.variables = variables;
        this.query = Request.extractQueryParameters(request);
    }

    public Caller caller() {
        return caller;
    }

    /** The same request, from a caller who is better known. */
    HttpCall by(Caller admitted) {
        return new HttpCall(request, response, admitted, variables);
    }

    Request request() {
        return request;
    }

    Response response() {
        return response;
    }

    public String method() {
        return request.getMethod();
    }

    /** Whether its method is one that changes something. */
    public boolean changes() {
        return Route.changes(Router.methodOf(request));
    }

    /** Whether a browser is to show the answer as a page. */
    public boolean loadsPage() {
        return Browsers.loadsPage(request);
    }

    /** The values of a header. */
    public List<String> header(String name) {
        return request.getHeaders().getValuesList(name);
    }

    /** The scheme, host and port by which the caller has reached this server. */
    public String origin() {
        return request.getHttpURI().getScheme() + "://" + request.getHttpURI().getAuthority();
    }

    /** The name by which the caller has reached this machine. */
    public String host() {
        return Request.getServerName(request);
    }

    /** A variable of the route's path. */
    public String path(String variable) {
        return URIUtil.decodePath(Objects.requireNonNull(variables.get(variable)));
    }

    /** Reads a variable with a parser that throws {@link IllegalArgumentException} to say what is wrong. */
    public <T> T path(String variable, Function<String, T> parser) {
        try {
            return parser.apply(path(variable));
        } catch (IllegalArgumentException e) {
            throw HttpError.badRequest(String.valueOf(e.getMessage()));
        }
    }

    /** A query parameter; an empty one counts as absent. */
    public Optional<String> text(String parameter) {
        return Optional.ofNullable(query.getValue(parameter)).filter(value -> !value.isEmpty());
    }

    /** Each value of a parameter that may be repeated. */
    public List<String> all(String parameter) {
        return query.getValuesOrEmpty(parameter);
    }

    /** The entries of a parameter that may be repeated, or hold several between commas. */
    public List<String> list(String parameter) {
        return all(parameter).stream()
                .flatMap(value -> Arrays.stream(value.split(",")))
                .map(String::strip)
                .filter(entry -> !entry.isEmpty())
                .toList();
    }

    public long number(String parameter, long fallback, long least) {
        Optional<String> text = text(parameter);
        try {
            long number = text.map(Long::parseLong).orElse(fallback);
            if (number < least) {
                throw HttpError.badRequest(parameter + " must be at least " + least);
            }
            return number;
        } catch (NumberFormatException e) {
            throw HttpError.badRequest(parameter + " must be a whole number, not '" + text.orElse("") + "'");
        }
    }

    public boolean flag(String parameter, boolean fallback) {
        return text(parameter)
                .map(text -> switch (text.toLowerCase(Locale.ROOT)) {
                    case "true" -> true;
                    case "false" -> false;
                    default -> throw HttpError.badRequest(parameter + " must be true or false, not '" + text + "'");
                })
                .orElse(fallback);
    }

    /** As the caller wrote them. */
    public String pathAndQuery() {
        return request.getHttpURI().getPathQuery();
    }

    /** The declared size of the body; negative if the caller did not say. */
    public long bodyLength() {
        return request.getLength();
    }

    public InputStream body() {
        return Request.asInputStream(request);
    }

    /** All of a body of up to 1 MiB. */
    public byte[] wholeBody() throws IOException {
        // Whatever length it declares: a caller who is cut off while it sends may never see the refusal.
        byte[] bytes = body().readNBytes(MAX_BODY_BYTES + 1);
        if (bytes.length > MAX_BODY_BYTES) {
            throw new HttpError(
                    HttpStatus.PAYLOAD_TOO_LARGE_413, "The body is larger than " + (MAX_BODY_BYTES >> 20) + " MiB");
        }
        return bytes;
    }

    /** The body, which is an object in JSON, or in XML if its type says so. */
    public Form form() throws IOException {
        byte[] bytes = wholeBody();
        boolean isXml = header("Content-Type").stream().anyMatch(type -> type.contains("xml"));
        return new Form("", isXml ? Xml.read(bytes) : Json.read(bytes));
    }

    /** The body as a JSON object's text field. */
    public String field(String name) throws IOException {
        JsonNode value = form().node().path(name);
        if (!value.isTextual()) {
            throw HttpError.badRequest("The body must be JSON of the form {\"" + name + "\": \"...\"}");
        }
        return value.asText();
    }

    /** A refusal upon which a client that has a Kerberos ticket repeats the request with it. */
    public HttpError askForTicket(String cause) {
        response.getHeaders().put(HttpHeader.WWW_AUTHENTICATE, "Negotiate");
        return new HttpError(HttpStatus.UNAUTHORIZED_401, cause + " This needs a Kerberos ticket (kinit).");
    }

    public void setReplyHeader(String name, long value) {
        response.getHeaders().put(name, value);
    }

    public String remoteAddress() {
        return Request.getRemoteAddr(request);
    }

    /** For the audit log. */
    public AuditLog.Event event(String operation, String target) {
        return new AuditLog.Event(caller.auditName(), remoteAddress(), operation, target);
    }
}
