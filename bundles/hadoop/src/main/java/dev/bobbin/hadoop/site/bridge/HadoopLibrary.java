package dev.bobbin.hadoop.site.bridge;

import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.OptionalLong;

/** The site's Hadoop. Settings lie over its own defaults, and a token is in its form for URLs. Thread-safe. */
public interface HadoopLibrary {
    /** For whom a file system is opened. */
    sealed interface Actor {
        /** Whoever this process has logged in as. */
        record Self() implements Actor {}

        /** A user who has nothing but the content of a token file. */
        record Bearer(String user, ByteBuffer credentials) implements Actor {}

        /** A user in whose name this process acts, on its own ticket. */
        record Proxied(String user) implements Actor {}
    }

    /** The issuer no longer accepts a token. */
    final class RejectedTokenException extends IOException {
        private static final long serialVersionUID = 1;

        public RejectedTokenException(Throwable cause) {
            super(cause.getMessage(), cause);
        }
    }

    /** The scheme of the file system that a jar announces as a service. */
    String schemeOf(String fileSystemClass) throws IOException;

    /** Sets the kind of authentication. Call it before all that follows. */
    void configure(Map<String, String> settings) throws IOException;

    void logIn(String principal, String keytab) throws IOException;

    FileAccess open(URI fileSystem, Map<String, String> settings, Actor actor) throws IOException;

    /** Until when a token can be renewed, in epoch milliseconds. Empty if its kind is not renewed, or it names no renewer. */
    OptionalLong renewableUntil(String token) throws IOException;

    /** Returns when it expires now. */
    long renew(String token, Map<String, String> settings) throws IOException;

    void cancel(String token, Map<String, String> settings) throws IOException;
}
