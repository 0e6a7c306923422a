package dev.bobbin.web.rm.api;

import dev.bobbin.client.model.SessionInfo;
import dev.bobbin.web.RouteProvider;
import dev.bobbin.web.RouteTable;
import dev.bobbin.web.http.Caller;
import dev.bobbin.web.http.HttpCall;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import dev.bobbin.web.rm.ManagerContext;
import dev.bobbin.web.rm.ManagerRoutes;
import dev.bobbin.web.rm.access.UserTokens;
import dev.bobbin.web.token.NodePasses;
import java.time.Duration;
import org.osgi.service.component.annotations.Component;

/** Issues and checks tokens and passes. */
@Component(service = RouteProvider.class)
public final class AccessRoutes implements ManagerRoutes {
    private static final Duration USUAL_VALIDITY = Duration.ofDays(30);
    private static final Duration LONGEST_VALIDITY = Duration.ofDays(3660);
    private static final int LONGEST_NAME = 256;

    @Override
    public void addRoutes(ManagerContext context, RouteTable table) {
        NodePasses passes = context.passes();
        table.add(
                Route.get("/api/v1/session", call -> session(call, context)),
                Route.forUsers("POST", "/api/v1/session", call -> session(call, context)),
                Route.forAdministrators("POST", "/api/v1/token/check", call -> new Reply.Value(true)),
                Route.forAdministrators("POST", "/api/v1/tokens/{user}", call -> issue(call, context.tokens())),
                Route.forAdministrators(
                        "POST",
                        "/api/v1/passes/{address}",
                        call -> new Reply.Value(passes.issue(call.path("address")))),
                Route.open("/api/v1/passes/{address}/{pass}", call -> check(call, passes)));
    }

    private static Reply check(HttpCall call, NodePasses passes) {
        Duration listening = Duration.ofMillis(call.number("listening-ms", Long.MAX_VALUE, 0));
        return new Reply.Value(passes.isValid(call.path("address"), call.path("pass"), listening));
    }

    private static Reply session(HttpCall call, ManagerContext context) {
        Caller caller = call.caller();
        return new Reply.Value(new SessionInfo(
                caller.proof() == Caller.Proof.NONE ? "" : caller.name(),
                context.authenticator().isAdministrator(caller),
                context.identities().negotiates()));
    }

    private static Reply issue(HttpCall call, UserTokens tokens) {
        String user = call.path("user");
        long seconds = call.number("seconds", USUAL_VALIDITY.toSeconds(), 1);
        if (seconds > LONGEST_VALIDITY.toSeconds() || user.length() > LONGEST_NAME) {
            throw HttpError.badRequest("A token can be good for up to " + LONGEST_VALIDITY.toDays()
                    + " days, and for a name of up to " + LONGEST_NAME + " characters.");
        }
        return new Reply.Value(tokens.issue(user, Duration.ofSeconds(seconds)));
    }
}
