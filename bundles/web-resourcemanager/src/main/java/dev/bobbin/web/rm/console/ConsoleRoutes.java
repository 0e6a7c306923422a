package dev.bobbin.web.rm.console;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.config.Managers;
import dev.bobbin.web.RouteProvider;
import dev.bobbin.web.RouteTable;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import dev.bobbin.web.rm.ManagerContext;
import dev.bobbin.web.rm.ManagerRoutes;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.util.HostPort;
import org.osgi.service.component.annotations.Component;

/** Serves the console. Its files hold no data, so anyone may have them. */
@Component(service = RouteProvider.class)
public final class ConsoleRoutes implements ManagerRoutes {
    private static final Pattern NAME = Pattern.compile("[\\w.-]+\\.(html|css|js|svg)");
    private static final Map<String, String> TYPES = Map.of(
            "html", "text/html;charset=utf-8", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");
    private static final String CHARTS = "/META-INF/resources/webjars/uplot/1.6.30/dist/";

    @Override
    public void addRoutes(ManagerContext context, RouteTable table) {
        List<String> others = otherManagers(context.configuration());
        // The page loads a picture from each of them, to find the active one after a failover.
        String policy =
                "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; img-src 'self' "
                        + String.join(" ", others);
        table.add(
                Route.open("/", call -> file("index.html", policy)),
                Route.open(
                        "/console/{file}",
                        call -> call.path("file").equals("others.json")
                                ? new Reply.Value(others)
                                : file(call.path("file"), policy)),
                // Where links that were made for Hadoop's pages lead.
                Route.open(
                        "/cluster/app/{id}",
                        call -> new Reply.Redirect("/#/apps/" + call.path("id", ApplicationId::parse))),
                Route.open("/cluster/{path*}", call -> new Reply.Redirect("/")));
    }

    /** The origins of their consoles. */
    private static List<String> otherManagers(Configuration configuration) {
        Optional<String> own = Managers.ownId(configuration);
        return Managers.ids(configuration.settings()).stream()
                .filter(id -> !own.equals(Optional.of(id)))
                .map(id -> configuration.ofManager(id).address(Endpoint.WEB))
                .map(address -> configuration
                        .protection()
                        .url(HostPort.normalizeHost(address.getHostString()) + ":" + address.getPort()))
                .toList();
    }

    private static Reply file(String name, String policy) throws IOException {
        Matcher parts = NAME.matcher(name);
        try (InputStream content = parts.matches()
                ? ConsoleRoutes.class.getResourceAsStream(name.startsWith("uPlot") ? CHARTS + name : name)
                : null) {
            if (content == null) {
                throw HttpError.notFound("The console has no file " + name);
            }
            byte[] bytes = content.readAllBytes();
            HttpFields headers = HttpFields.build()
                    .put(HttpHeader.CONTENT_TYPE, TYPES.get(parts.group(1)))
                    .put(HttpHeader.CACHE_CONTROL, "no-cache")
                    .put("X-Content-Type-Options", "nosniff")
                    .put("Cross-Origin-Opener-Policy", "same-origin")
                    .put("Content-Security-Policy", policy);
            return new Reply.Raw(HttpStatus.OK_200, headers, out -> out.write(bytes));
        }
    }
}
