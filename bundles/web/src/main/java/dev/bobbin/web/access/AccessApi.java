package dev.bobbin.web.access;

import dev.bobbin.client.model.SessionInfo;
import dev.bobbin.web.http.Call;
import dev.bobbin.web.http.Caller;
import dev.bobbin.web.http.Gate;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import dev.bobbin.web.token.NodePasses;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/**
 * Issues and checks tokens and passes.
 *
 * @param signOut ends what a user's browsers have been given
 */
public record AccessApi(Permissions permissions, Gate gate, NodePasses passes, Consumer<String> signOut) {
    private static final Duration USUAL_VALIDITY = Duration.ofDays(30);
    private static final Duration LONGEST_VALIDITY = Duration.ofDays(3660);
    private static final int LONGEST_NAME = 256;

    public List<Route> routes() {
        return List.of(
                Route.get("/api/v1/session", this::session),
                Route.forUsers("POST", "/api/v1/session", this::session),
                Route.forUsers("DELETE", "/api/v1/session", call -> {
                    signOut.accept(call.caller().name());
                    return new Reply.Value(true);
                }),
                Route.forAdministrators("POST", "/api/v1/token/check", call -> new Reply.Value(true)),
                Route.forAdministrators("POST", "/api/v1/tokens/{user}", this::issue),
                Route.forAdministrators(
                        "POST",
                        "/api/v1/passes/{address}",
                        call -> new Reply.Value(passes.issue(call.path("address")))),
                Route.open(
                        "/api/v1/passes/{address}/{pass}",
                        call -> new Reply.Value(passes.isValid(call.path("address"), call.path("pass")))));
    }

    private Reply session(Call call) {
        Caller caller = call.caller();
        return new Reply.Value(new SessionInfo(
                caller.proof() == Caller.Proof.NONE ? "" : caller.name(),
                gate.isAdministrator(caller),
                permissions.identities().negotiates()));
    }

    private Reply issue(Call call) {
        String user = call.path("user");
        long seconds = call.number("seconds", USUAL_VALIDITY.toSeconds(), 1);
        if (seconds > LONGEST_VALIDITY.toSeconds() || user.length() > LONGEST_NAME) {
            throw HttpError.badRequest("A token can be good for up to " + LONGEST_VALIDITY.toDays()
                    + " days, and for a name of up to " + LONGEST_NAME + " characters.");
        }
        return new Reply.Value(permissions.tokens().issue(user, Duration.ofSeconds(seconds)));
    }
}
