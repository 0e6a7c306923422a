package dev.bobbin.web.http;

import java.io.IOException;
import java.util.function.UnaryOperator;

/**
 * One line of a route table. Any method but GET changes something, and such a route is never open to strangers.
 *
 * @param path in which a segment such as {@code {id}} matches any one segment, and a last one of {@code {path*}} whatever is left
 */
public record Route(String method, String path, Access access, Action action) {
    /** Whom a route is for, from the most to the fewest. An action may ask for more, such as a right to one application. */
    public enum Access {
        PUBLIC,
        /** Anyone, or under Kerberos anyone who is known. */
        READER,
        /** A reader, or the holder of the token for metrics. */
        MONITOR,
        /** Anyone who proves a name. */
        USER,
        /**
         * For Hadoop's commands, which cannot send a token: an administrator, whose name is taken at its word where there is no
         * Kerberos, as it is over RPC. A browser must prove the name to change something.
         */
        ADMINISTRATOR_BY_NAME,
        ADMINISTRATOR
    }

    /** In the place of a method, for a route that only refers callers elsewhere. */
    public static final String ANY = "*";

    /** Answers a call. */
    @FunctionalInterface
    public interface Action {
        Reply answer(HttpCall call) throws IOException;
    }

    public Route {
        if (changes(method) && access.compareTo(Access.USER) < 0) {
            throw new IllegalArgumentException(method + " " + path + " must not be open to strangers");
        }
    }

    public static Route open(String path, Action action) {
        return new Route("GET", path, Access.PUBLIC, action);
    }

    public static Route get(String path, Action action) {
        return new Route("GET", path, Access.READER, action);
    }

    public static Route forUsers(String method, String path, Action action) {
        return new Route(method, path, Access.USER, action);
    }

    public static Route forAdministrators(String method, String path, Action action) {
        return new Route(method, path, Access.ADMINISTRATOR, action);
    }

    public static Route forAdministratorsByName(String method, String path, Action action) {
        return new Route(method, path, Access.ADMINISTRATOR_BY_NAME, action);
    }

    public boolean changes() {
        return changes(method);
    }

    static boolean changes(String method) {
        return !method.equals("GET") && !method.equals(ANY);
    }

    public Route around(UnaryOperator<Action> wrapper) {
        return new Route(method, path, access, wrapper.apply(action));
    }
}
