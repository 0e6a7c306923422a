package dev.bobbin.web.rm;

import dev.bobbin.config.Protection;
import dev.bobbin.resourcemanager.port.Standing;
import dev.bobbin.web.hadoop.HadoopRoutes;
import dev.bobbin.web.http.Caller;
import dev.bobbin.web.http.Gate;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import dev.bobbin.web.metrics.ClusterMetrics;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpStatus;

/** What a ResourceManager answers whether or not it is the active one. */
public final class RoleRoutes {
    /** A standby only refers callers to the active one, which judges their tokens. */
    public static final Gate.Keeper NO_TOKENS = new Gate.Keeper() {
        @Override
        public Optional<Caller> bearerOf(String token, String claimed) {
            return Optional.empty();
        }

        @Override
        public boolean isAdministrator(String user) {
            return false;
        }

        @Override
        public String advice() {
            return "This ResourceManager is a standby.";
        }
    };

    private RoleRoutes() {}

    /** A standby says what it is, and sends callers of anything else to the active one. */
    public static List<Route> ofStandby(Standing standing, Protection protection, long startedAt) {
        Route.Action refer = call -> new Reply.Redirect(
                protection.url(standing.leader().orElseThrow(() -> standby(", and knows of no active one")))
                        + call.pathAndQuery());
        List<Route> routes = new ArrayList<>(of(standing, "STANDBY", startedAt));
        routes.add(Route.open("/ready", call -> {
            throw standby("");
        }));
        routes.add(Route.open("/metrics", call -> ClusterMetrics.ofStandby()));
        routes.add(new Route(Route.ANY, "/{path*}", Route.Access.PUBLIC, refer));
        return routes;
    }

    private static HttpError standby(String more) {
        return new HttpError(HttpStatus.SERVICE_UNAVAILABLE_503, "This ResourceManager is a standby" + more + ".");
    }

    private static Reply health(Standing standing) {
        standing.hindrance().ifPresent(cause -> {
            throw new HttpError(HttpStatus.SERVICE_UNAVAILABLE_503, cause);
        });
        return new Reply.Value("UP");
    }

    static List<Route> of(Standing standing, String role, long startedAt) {
        return Stream.concat(
                        HadoopRoutes.ofRole(standing, role, startedAt).stream(),
                        Stream.of(
                                Route.open("/health", call -> health(standing)),
                                Route.open("/api/v1/role", call -> new Reply.Value(role))))
                .toList();
    }
}
