package dev.bobbin.web.http;

import dev.bobbin.api.settings.Settings;
import dev.bobbin.daemon.security.Identities;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;

/** Finds out who calls, and lets in only those whom a route is for. Thread-safe. */
public final class Authenticator {
    /** Has a delegation token of the ResourceManager, in Hadoop's form for URLs. */
    public static final String DELEGATION_HEADER = "Hadoop-YARN-RM-Delegation-Token";

    static final int LONGEST_NAME = 256;
    private static final String ANONYMOUS_ALLOWED = "hadoop.http.authentication.simple.anonymous.allowed";

    private final Identities identities;
    private final Authority authority;
    private final Cookies cookies;
    private final boolean takesAnonymous;
    private final Optional<MetricsToken> metricsToken;

    /** On the port of one application's pages: whose a pass for them is, by the Base64 of a Basic header. */
    private final Optional<Function<String, Optional<Caller>>> passes;

    /** Judges tokens and names, as each daemon does differently. Unless it says otherwise, it accepts none. */
    public interface Authority {
        /**
         * Whose a bearer token is; empty if it is no good.
         *
         * @param claimed the name that the caller gives
         */
        default Optional<Caller> bearerOf(String token, String claimed) {
            return Optional.empty();
        }

        /** For a user who has proved the name. */
        default boolean isAdministrator(String user) {
            return false;
        }

        /** For the routes that are {@link Route.Access#ADMINISTRATOR_BY_NAME}. */
        default boolean isAdministratorByName(String user) {
            return isAdministrator(user);
        }

        /** Whose a delegation token is; empty if it is no good. */
        default Optional<Caller> ownerOf(String delegationToken) {
            return Optional.empty();
        }

        /** How to get a token. */
        String tokenHelp();
    }

    public Authenticator(Identities identities, Authority authority, Settings settings) {
        this.identities = identities;
        this.authority = authority;
        cookies = new Cookies(settings);
        takesAnonymous = settings.flag(ANONYMOUS_ALLOWED, true) && !identities.negotiates();
        metricsToken = MetricsToken.of(settings);
        passes = Optional.empty();
    }

    private Authenticator(Authenticator main, Function<String, Optional<Caller>> holderOfPass) {
        identities = main.identities;
        authority = main.authority;
        cookies = main.cookies;
        takesAnonymous = main.takesAnonymous;
        metricsToken = main.metricsToken;
        passes = Optional.of(holderOfPass);
    }

    /** For a port that serves one application's pages, and also takes the passes for them. */
    public Authenticator ofApplication(Function<String, Optional<Caller>> holderOfPass) {
        return new Authenticator(this, holderOfPass);
    }

    /** Reads the settings that can be faulty. */
    public static void check(Settings settings) {
        new Cookies(settings);
        MetricsToken.of(settings);
    }

    /** Whom a request is for. It has yet to pass {@link #admit}. Throws {@link HttpError} for a caller who is not known well enough. */
    Caller identify(Route route, Request request, Response response) {
        if (route.changes()) {
            requireOwnOrigin(request);
        }
        if (route.access() == Route.Access.PUBLIC) {
            return Caller.ANONYMOUS;
        }
        Optional<String> doAs = DoAs.of(request);
        Caller sender = senderOf(request, response, doAs.isEmpty());
        if (sender.proof() == Caller.Proof.METRICS && (route.access() != Route.Access.MONITOR || doAs.isPresent())) {
            throw HttpError.forbidden("That token is good for metrics alone.");
        }
        if (sender.proof() == Caller.Proof.DELEGATION && doAs.isPresent()) {
            throw HttpError.forbidden("A delegation token acts for its owner alone.");
        }
        boolean isByName = route.access() == Route.Access.ADMINISTRATOR_BY_NAME;
        if (isByName
                ? route.changes() && !takesWordForChange(request)
                : route.access().compareTo(Route.Access.USER) >= 0) {
            requireProof(sender, response);
        } else if (sender.proof() == Caller.Proof.NONE && (isByName || !takesAnonymous)) {
            throw challenge(response, needs("a name, as in ?user.name=NAME, or a token"));
        }
        return doAs.map(sender::actingAs).orElse(sender);
    }

    /** The call as its route gets it. Throws {@link HttpError} unless a gateway may act for its user, and the route is for that user. */
    HttpCall admit(Route route, HttpCall call) {
        Caller caller = DoAs.check(call.caller(), call.request(), identities);
        boolean isAdmitted = switch (route.access()) {
            case ADMINISTRATOR -> isAdministrator(caller);
            case ADMINISTRATOR_BY_NAME -> counts(caller, authority::isAdministratorByName);
            default -> true;
        };
        if (!isAdmitted) {
            throw HttpError.forbidden(
                    "User " + caller.name()
                            + " is no administrator. Those are the users that yarn.admin.acl names, other than by '*', and whoever has the administrator's token.");
        }
        return call.by(caller);
    }

    /** Holds a GET that changes something to the terms of any other change. */
    public void checkAsChange(HttpCall call) {
        requireOwnOrigin(call.request());
        requireProof(call.caller(), call.response());
    }

    /** Likewise on a route that is {@link Route.Access#ADMINISTRATOR_BY_NAME}. */
    public void checkAsChangeByName(HttpCall call) {
        requireOwnOrigin(call.request());
        if (!takesWordForChange(call.request())) {
            requireProof(call.caller(), call.response());
        }
    }

    private boolean takesWordForChange(Request request) {
        return !identities.negotiates() && !Browsers.sent(request);
    }

    public boolean isAdministrator(Caller caller) {
        return caller.isProven() && counts(caller, authority::isAdministrator);
    }

    private static boolean counts(Caller caller, Predicate<String> isAdministrator) {
        return caller.proof() == Caller.Proof.ADMINISTRATOR
                || (caller.proof() != Caller.Proof.DELEGATION && isAdministrator.test(caller.name()));
    }

    private void requireOwnOrigin(Request request) {
        if (!Browsers.isFromOwnOrigin(request, passes.isPresent())) {
            throw HttpError.forbidden("A page from another site may change nothing here.");
        }
    }

    private void requireProof(Caller caller, Response response) {
        if (!caller.isProven()) {
            throw challenge(response, needs("a token"));
        }
    }

    private String needs(String withoutKerberos) {
        return "This needs " + (identities.negotiates() ? "a Kerberos ticket (kinit), or a token" : withoutKerberos)
                + ".";
    }

    private Caller senderOf(Request request, Response response, boolean mayRemember) {
        Optional<String> claimed = Optional.ofNullable(
                        Request.extractQueryParameters(request).getValue("user.name"))
                .filter(name -> !name.isEmpty());
        if (claimed.orElse("").length() > LONGEST_NAME) {
            throw HttpError.badRequest("user.name can have up to " + LONGEST_NAME + " characters");
        }
        String[] credentials = Objects.requireNonNullElse(request.getHeaders().get(HttpHeader.AUTHORIZATION), "")
                .strip()
                .split(" +", 2);
        if (credentials.length == 2 && credentials[0].equalsIgnoreCase("Bearer")) {
            if (metricsToken.filter(token -> token.matches(credentials[1])).isPresent()) {
                return new Caller(Caller.ANONYMOUS.name(), Caller.Proof.METRICS);
            }
            return authority
                    .bearerOf(credentials[1], claimed.orElse(identities.daemonUser()))
                    .orElseThrow(() -> challenge(response, "The token is wrong, or has expired."));
        }
        if (credentials.length == 2 && credentials[0].equalsIgnoreCase("Negotiate")) {
            Caller caller = negotiate(credentials[1], response);
            // A browser would show the cookie to every port of this host, and can negotiate again.
            if (mayRemember && passes.isEmpty() && !Browsers.sent(request)) {
                cookies.remember(caller.name(), "kerberos", response);
            }
            return caller;
        }
        Optional<Caller> holder = credentials.length == 2 && credentials[0].equalsIgnoreCase("Basic")
                ? passes.flatMap(holders -> holders.apply(credentials[1]))
                : Optional.empty();
        if (holder.isPresent()) {
            return holder.get();
        }
        // Whoever sends one that is no good is a stranger, and so is asked for a ticket.
        Optional<Caller> owner =
                Optional.ofNullable(request.getHeaders().get(DELEGATION_HEADER)).flatMap(authority::ownerOf);
        if (owner.isPresent()) {
            return owner.get();
        }
        if (claimed.isPresent() && !identities.negotiates()) {
            if (mayRemember) {
                cookies.remember(claimed.get(), "simple", response);
            }
            return new Caller(claimed.get(), Caller.Proof.CLAIM);
        }
        return cookies.userOf(request)
                .map(user -> new Caller(user, Caller.Proof.CLAIM))
                .orElse(Caller.ANONYMOUS);
    }

    private Caller negotiate(String token, Response response) {
        try {
            Identities.Negotiated outcome = identities.negotiate(token);
            if (!outcome.reply().isEmpty()) {
                response.getHeaders().put(HttpHeader.WWW_AUTHENTICATE, "Negotiate " + outcome.reply());
            }
            return new Caller(outcome.user(), Caller.Proof.TICKET);
        } catch (IOException e) {
            // Another challenge would only bring the same ticket again.
            throw HttpError.forbidden(String.valueOf(e.getMessage()));
        }
    }

    private HttpError challenge(Response response, String cause) {
        response.getHeaders()
                .put(HttpHeader.WWW_AUTHENTICATE, identities.negotiates() ? "Negotiate" : "Bearer realm=\"bobbin\"");
        String tokenHelp = passes.isPresent()
                ? "Sign in at the console, and open the application's page from there."
                : authority.tokenHelp();
        return new HttpError(HttpStatus.UNAUTHORIZED_401, cause + " " + tokenHelp);
    }
}
