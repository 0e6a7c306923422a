package dev.bobbin.web.http;

import dev.bobbin.daemon.security.Identities;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;
import org.eclipse.jetty.server.Request;

/** The parameter with which a gateway, such as Knox or Hue, names the user whom it calls for. */
final class DoAs {
    private static final String PARAMETER = "doAs";

    private DoAs() {}

    /** As in Hadoop, the parameter may be in any case. A second one could be the user's own, which the gateway has passed on. */
    static Optional<String> of(Request request) {
        List<String> names = Request.extractQueryParameters(request).stream()
                .filter(field -> field.getName().equalsIgnoreCase(PARAMETER))
                .flatMap(field -> field.getValues().stream())
                .distinct()
                .toList();
        if (names.size() > 1
                || names.stream().anyMatch(name -> name.isBlank() || name.length() > Authenticator.LONGEST_NAME)) {
            throw HttpError.badRequest(
                    PARAMETER + " must name one user, in up to " + Authenticator.LONGEST_NAME + " characters");
        }
        return names.stream().findFirst();
    }

    /** The caller under its short name. Throws {@link HttpError} if its gateway may not act for it from that host. */
    static Caller check(Caller caller, Request request, Identities identities) {
        String gateway = caller.gateway().orElse(caller.name());
        if (gateway.equals(caller.name())) {
            return new Caller(caller.name(), caller.proof()).until(caller.expiry());
        }
        InetSocketAddress peer =
                (InetSocketAddress) request.getConnectionMetaData().getRemoteSocketAddress();
        try {
            String user = identities.impersonate(gateway, caller.name(), peer.getAddress());
            return new Caller(user, caller.proof(), caller.expiry(), caller.gateway());
        } catch (IOException e) {
            throw HttpError.forbidden(e.getMessage() + ". See hadoop.proxyuser." + gateway + ".hosts, hadoop.proxyuser."
                    + gateway + ".users and hadoop.proxyuser." + gateway + ".groups.");
        }
    }
}
