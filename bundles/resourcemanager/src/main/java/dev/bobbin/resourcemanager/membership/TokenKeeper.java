package dev.bobbin.resourcemanager.membership;

import dev.bobbin.api.cluster.ApplicationId;

/** What nodes need of applications' delegation tokens. Thread-safe, and quick. */
public interface TokenKeeper {
    /** Under simple authentication. */
    TokenKeeper NONE = new TokenKeeper() {
        @Override
        public void keepAlive(ApplicationId application) {}

        @Override
        public SystemCredentials systemCredentials() {
            return SystemCredentials.NONE;
        }
    };

    /** A node has logs of the application left to upload, so its tokens last as if it had ended only now. */
    void keepAlive(ApplicationId application);

    SystemCredentials systemCredentials();
}
