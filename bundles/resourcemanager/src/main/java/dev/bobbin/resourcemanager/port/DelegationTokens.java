package dev.bobbin.resourcemanager.port;

import dev.bobbin.cluster.protocol.Payload;
import dev.bobbin.cluster.protocol.Submission;
import java.io.IOException;
import java.util.List;

/** Finds the delegation tokens that applications bring, such as those for HDFS, and gets new ones. Thread-safe. */
public interface DelegationTokens {
    /** Those that their owner wants renewed. */
    List<Renewable> of(Submission submission) throws IOException;

    /** Whether the submitter lets them be cancelled when the application ends. */
    boolean mayBeCancelled(Submission submission);

    /** Asks the cluster's file systems for tokens in a user's name, which they grant only to a proxy user. */
    Issued obtain(String user) throws IOException;

    /**
     * New tokens.
     *
     * @param file all of them, as nodes read them
     */
    record Issued(List<Renewable> renewable, Payload file) {}

    /** A token, which equals the same one from another submission, and prints as its kind and service. Calls go to its issuer. */
    interface Renewable {
        /** Returns when it expires now, in epoch milliseconds. */
        long renew() throws IOException;

        void cancel() throws IOException;

        /** The end of its maximum lifetime, in epoch milliseconds. */
        long renewableUntil();

        boolean isForHdfs();
    }

    /** The issuer no longer accepts a token, so there is no use in trying again. */
    final class InvalidTokenException extends IOException {
        private static final long serialVersionUID = 1;

        public InvalidTokenException(String message, Throwable cause) {
            super(message, cause);
        }
    }
}
