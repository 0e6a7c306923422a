package dev.bobbin.web.rm.proxy;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.cluster.protocol.AccessControl;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Links;
import dev.bobbin.daemon.security.AuditLog;
import dev.bobbin.resourcemanager.client.AccessChecks;
import dev.bobbin.resourcemanager.client.Requester;
import dev.bobbin.web.WebServer;
import dev.bobbin.web.http.Authenticator;
import dev.bobbin.web.http.HttpCall;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.http.Listener;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import dev.bobbin.web.http.Router;
import dev.bobbin.web.rm.KernelStatuses;
import dev.bobbin.web.rm.ManagerContext;
import dev.bobbin.web.rm.access.Requesters;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpFields;

/**
 * Shows applications' own pages. Their masters answer only to the ResourceManager's host, so the pages are fetched and not
 * referred to. Programs get them from a port that all applications share, and browsers from a port for each. Thread-safe.
 */
final class ApplicationProxy implements AutoCloseable {
    private static final String PORT = "bobbin.web-proxy.port";
    private static final String PATH = "/proxy/{id}/{path*}";
    private static final Pattern TARGET =
            Pattern.compile("/+(?:proxy|open)/+(?:redirect/+)?[^/?]+/?(.*)", Pattern.DOTALL);

    /** A master sends here whoever comes to it directly. */
    private static final Route FROM_MASTER =
            Route.open("/proxy/redirect/{id}/{path*}", call -> new Reply.Redirect(under("/proxy", call)));

    /** No other origin may embed what an application serves. */
    private static final HttpFields PRIVATE = HttpFields.build()
            .put("Cross-Origin-Resource-Policy", "same-origin")
            .asImmutable();

    /** A browser that is served from the shared port after all runs nothing there. */
    private static final HttpFields INERT =
            HttpFields.build(PRIVATE).put("Content-Security-Policy", "sandbox").asImmutable();

    private final Configuration configuration;
    private final AccessChecks access;
    private final Authenticator authenticator;
    private final int mainPort;
    private final AuditLog audit;
    private final MasterPages masters;
    private final SharedAddresses addresses;
    private final PagePorts ports;
    private final Listener shared;

    /** Takes the shared port, which answers after {@link #start}. */
    ApplicationProxy(ManagerContext context) throws IOException {
        WebServer server = context.server();
        configuration = context.configuration();
        access = context.clients().access();
        authenticator = context.authenticator();
        mainPort = server.port();
        audit = new AuditLog(configuration.stateDirectory());
        masters = new MasterPages(configuration);
        addresses = new SharedAddresses(context.clients().applications());
        ports = new PagePorts(configuration.settings(), server::bindBeside, this::routerOf, InstantSource.system());
        shared = server.bindBeside(sharedPort(configuration.settings()), PORT);
    }

    static int sharedPort(Settings settings) {
        return (int) settings.integer(PORT, 0, 0, 65_535);
    }

    void start() throws IOException {
        shared.serve(router(authenticator, List.of(), this::showShared));
    }

    /** For the ResourceManager's main port, which tracking URLs name. A browser needs only this one and its application's. */
    List<Route> mainRoutes() {
        return List.of(
                FROM_MASTER,
                Route.open(
                        PATH,
                        call -> call.loadsPage()
                                ? new Reply.Redirect(under("/open", call))
                                : refer(call, shared.port())),
                new Route(Route.ANY, "/proxy/{path*}", Route.Access.PUBLIC, call -> refer(call, shared.port())),
                Route.get("/open/{id}/{path*}", this::open),
                Route.open(Forwarding.PATH, this::forward),
                Route.forUsers("POST", "/api/v1/apps/{id}/page", this::invite),
                Route.forUsers("DELETE", "/api/v1/session", this::signOut));
    }

    /** The page tries the application's port by its own scheme, so it must not come from a second port for HTTPS. */
    private Reply forward(HttpCall call) throws IOException {
        return call.origin().startsWith(configuration.protection().url("")) ? Forwarding.page() : refer(call, mainPort);
    }

    /** Ends the passes with which a user's browsers see applications' pages. */
    private Reply signOut(HttpCall call) {
        ports.revokePasses(call.caller().name());
        return new Reply.Value(true);
    }

    private Reply open(HttpCall call) throws IOException {
        ApplicationReport application = require(call, AccessControl.Right.VIEW);
        if (call.caller().gateway().isPresent()) {
            return new Reply.Redirect(url(call, shared.port()) + under("/proxy", call));
        }
        Optional<String> substitute = substituteOf(application, target(call), "");
        if (substitute.isPresent()) {
            return new Reply.Redirect(substitute.get());
        }
        PagePorts.Lease lease = ports.leaseOf(application.id(), application.user());
        return new Reply.Redirect(Forwarding.to(lease.listener().port(), under("/proxy", call)));
    }

    private Reply invite(HttpCall call) throws IOException {
        ApplicationReport application = require(call, AccessControl.Right.VIEW);
        Optional<String> substitute = substituteOf(application, "", call.origin());
        if (substitute.isPresent()) {
            return new Reply.Value(substitute.get());
        }
        PagePorts.Lease lease = ports.leaseOf(application.id(), application.user());
        return new Reply.Value(call.origin()
                + Forwarding.to(
                        lease.listener().port(), "/enter#" + lease.passes().issue(call.caller())));
    }

    private Router routerOf(ApplicationId id, PagePasses passes) {
        Authenticator own = authenticator.ofApplication(passes::holderOf);
        List<Route> entrance = new ArrayList<>(PagePasses.routes());
        entrance.add(Forwarding.PROBE);
        entrance.add(Route.open("/", call -> new Reply.Redirect("/proxy/" + id + "/")));
        return router(own, entrance, call -> {
            if (!call.path("id", ApplicationId::parse).equals(id)) {
                return refer(call, mainPort);
            }
            // It would outlive the application, and see the pages of the next one on this port.
            if (!call.header("Service-Worker").isEmpty()) {
                throw HttpError.forbidden("An application's page may not install a service worker.");
            }
            ApplicationReport application = require(call, rightFor(call));
            ports.noteUse(id);
            return show(call, application, own, PRIVATE);
        });
    }

    private Router router(Authenticator portAuthenticator, List<Route> others, Route.Action show) {
        List<Route> routes = new ArrayList<>(others);
        Collections.addAll(
                routes,
                FROM_MASTER,
                Route.get(PATH, show),
                Route.forUsers("POST", PATH, show),
                Route.forUsers("PUT", PATH, show),
                // MapReduce's pages link to the ResourceManager's.
                Route.open("/cluster/{path*}", call -> refer(call, mainPort)));
        return new Router(routes, portAuthenticator, Optional.of(audit), KernelStatuses::of);
    }

    private Reply showShared(HttpCall call) throws IOException {
        ApplicationReport application = require(call, rightFor(call));
        if (call.caller().gateway().isPresent()) {
            // The page gets the gateway's origin, whatever is done here.
            return show(call, application, authenticator, PRIVATE);
        }
        return call.loadsPage() && !call.changes()
                ? refer(call, mainPort)
                : show(call, application, authenticator, INERT);
    }

    private ApplicationReport require(HttpCall call, AccessControl.Right right) {
        return access.require(Requesters.of(call), right, call.path("id", ApplicationId::parse));
    }

    private static AccessControl.Right rightFor(HttpCall call) {
        return call.changes() ? AccessControl.Right.MODIFY : AccessControl.Right.VIEW;
    }

    private Reply show(
            HttpCall call, ApplicationReport application, Authenticator portAuthenticator, HttpFields headers)
            throws IOException {
        Optional<String> substitute = substituteOf(application, target(call), url(call, mainPort));
        if (substitute.isPresent()) {
            return new Reply.Redirect(substitute.get());
        }
        URI page = MasterPages.resolve(MasterPages.homeOf(application).orElseThrow(), target(call));
        if (call.changes() || !ChangingPaths.include(page.getRawPath())) {
            return fetch(call, application, page, rightFor(call), headers);
        }
        portAuthenticator.checkAsChange(call);
        return audit.record(call.event(call.method(), "/proxy/" + application.id() + page.getRawPath()), () -> {
            require(call, AccessControl.Right.MODIFY);
            return fetch(call, application, page, AccessControl.Right.MODIFY, headers);
        });
    }

    /** An owner must gain no right to another's application by registering its address. */
    private Reply fetch(
            HttpCall call, ApplicationReport application, URI page, AccessControl.Right right, HttpFields headers)
            throws IOException {
        Requester owner = new Requester(application.user(), Requester.Channel.HTTP, "", application.user());
        Optional<ApplicationId> other = addresses
                .sharing(application, page)
                .filter(id -> !access.may(owner, right, id))
                .findFirst();
        if (other.isPresent()) {
            throw HttpError.forbidden("The page of " + application.id() + " is at the same address as that of "
                    + other.get() + ", which " + application.user() + " may not "
                    + right.name().toLowerCase(Locale.ROOT)
                    + ". One of the two has registered an address that is not its own; an administrator can kill it.");
        }
        return masters.fetch(call, application.id(), page, headers);
    }

    /** Where to look if no running master has pages: at the address that the last one left, or else at the console. */
    private static Optional<String> substituteOf(ApplicationReport application, String target, String console) {
        Optional<URI> home = MasterPages.homeOf(application);
        return home.isEmpty()
                ? Optional.of(console + "/#/apps/" + application.id())
                : home.filter(page -> application.state().isFinal())
                        .map(page -> MasterPages.resolve(page, target).toString());
    }

    private Reply refer(HttpCall call, int port) {
        return new Reply.Redirect(url(call, port) + call.pathAndQuery());
    }

    private String url(HttpCall call, int port) {
        return configuration.protection().url(Links.authority(InetSocketAddress.createUnresolved(call.host(), port)));
    }

    /** The same page of the same application, under a prefix. */
    private static String under(String prefix, HttpCall call) {
        return prefix + "/" + call.path("id", ApplicationId::parse) + "/" + target(call);
    }

    /** What follows the application's id, as the caller wrote it. */
    private static String target(HttpCall call) {
        Matcher parts = TARGET.matcher(call.pathAndQuery());
        return parts.matches() ? parts.group(1) : "";
    }

    @Override
    public void close() {
        shared.close();
        ports.close();
    }
}
