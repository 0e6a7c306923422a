package dev.bobbin.web.http;

import java.io.IOException;
import java.util.function.UnaryOperator;

/**
 * One line of a route table. Any method but GET changes something, and such a route has no way to do without proof of who calls.
 *
 * @param path in which a segment such as {@code {id}} matches any one segment, and a last one of {@code {path*}} whatever is left
 */
public record Route(String method, String path, Access access, Action action) {
    /** Whom a route is for. An action may ask for more, such as a right to one application. */
    public enum Access {
        PUBLIC,
        /** Anyone, or under Kerberos anyone who is known. */
        READER,
        /** Anyone who proves a name. */
        USER,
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
        if (changes(method) && access != Access.USER && access != Access.ADMINISTRATOR) {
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
