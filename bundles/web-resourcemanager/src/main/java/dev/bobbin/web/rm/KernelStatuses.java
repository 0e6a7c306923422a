package dev.bobbin.web.rm;

import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.resourcemanager.client.Throttle;
import dev.bobbin.web.http.Router;
import java.util.OptionalInt;
import org.eclipse.jetty.http.HttpStatus;

/** The statuses for the ResourceManager's refusals. */
public final class KernelStatuses {
    private KernelStatuses() {}

    /** As {@link Router.StatusMapper}. */
    public static OptionalInt of(Exception fault) {
        if (fault instanceof Throttle.BusyException) {
            return OptionalInt.of(HttpStatus.TOO_MANY_REQUESTS_429);
        }
        return fault instanceof KernelException refusal ? OptionalInt.of(status(refusal)) : OptionalInt.empty();
    }

    private static int status(KernelException refusal) {
        return switch (refusal.fault()) {
            case UNKNOWN_APPLICATION, UNKNOWN_ATTEMPT, UNKNOWN_CONTAINER -> HttpStatus.NOT_FOUND_404;
            case ACCESS_DENIED -> HttpStatus.FORBIDDEN_403;
            case UNAVAILABLE -> HttpStatus.SERVICE_UNAVAILABLE_503;
            default -> HttpStatus.BAD_REQUEST_400;
        };
    }
}
