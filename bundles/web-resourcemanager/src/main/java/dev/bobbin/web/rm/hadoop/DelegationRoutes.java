package dev.bobbin.web.rm.hadoop;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.resourcemanager.port.HadoopFormats;
import dev.bobbin.resourcemanager.port.TokenIssuer;
import dev.bobbin.web.http.Authenticator;
import dev.bobbin.web.http.Caller;
import dev.bobbin.web.http.Form;
import dev.bobbin.web.http.HttpCall;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.http.Json;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import java.io.IOException;
import java.util.List;

/** Issues, renews and cancels delegation tokens. */
record DelegationRoutes(HadoopFormats hadoop) {
    private static final String PATH = "/delegation-token";

    List<Route> routes() {
        return List.of(
                Route.forUsers("POST", PATH, this::issue),
                Route.forUsers("POST", PATH + "/expiration", this::renew),
                Route.forUsers("DELETE", PATH, this::cancel));
    }

    private Reply issue(HttpCall call) throws IOException {
        TokenIssuer issuer = issuer(call);
        Form body = call.form();
        Form form = body.at("delegation-token").isPresent() ? body.at("delegation-token") : body;
        TokenIssuer.IssuedToken token = issuer.issue(
                call.caller().name(),
                call.caller().gateway(),
                form.at("renewer").text());
        return document(Json.object()
                .put("token", token.token())
                .put("renewer", token.renewer())
                .put("owner", token.owner())
                .put("kind", token.kind())
                .put("expiration-time", token.expiresAt())
                .put("max-validity", token.endsAt()));
    }

    private Reply renew(HttpCall call) {
        return document(Json.object()
                .put(
                        "expiration-time",
                        issuer(call).renew(token(call), call.caller().name())));
    }

    private Reply cancel(HttpCall call) {
        issuer(call).cancel(token(call), call.caller().name());
        return new Reply.Text(out -> {});
    }

    private static Reply document(ObjectNode fields) {
        return Reply.Document.bare("delegation-token", fields);
    }

    /** Otherwise one token could be made to last for ever, by fetching the next with it. */
    private TokenIssuer issuer(HttpCall call) {
        TokenIssuer issuer = hadoop.issuer()
                .orElseThrow(() -> HttpError.forbidden("This cluster has no Kerberos, and so no delegation tokens."));
        if (call.caller().proof() == Caller.Proof.DELEGATION) {
            throw call.askForTicket("Delegation tokens are not issued, renewed or cancelled for the holder of one.");
        }
        if (call.caller().proof() != Caller.Proof.TICKET) {
            throw HttpError.forbidden(
                    "Delegation tokens are issued, renewed and cancelled only for a caller with a Kerberos ticket.");
        }
        return issuer;
    }

    private static String token(HttpCall call) {
        return call.header(Authenticator.DELEGATION_HEADER).stream()
                .findFirst()
                .orElseThrow(() ->
                        HttpError.badRequest("The token must be in the header " + Authenticator.DELEGATION_HEADER));
    }
}
