package dev.bobbin.node.port;

import dev.bobbin.api.cluster.ApplicationId;
import java.io.IOException;

/** Keeps an application's credentials good for the node's own use. Its containers never get these. Thread-safe. */
public interface Submitters {
    /** With the tokens that the ResourceManager has obtained for the application, if any. It may wait some seconds for them. */
    Submitter current(ApplicationId application, Submitter launched) throws IOException;
}
