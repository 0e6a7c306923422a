package dev.bobbin.node.recovery;

import java.io.IOException;

/** The node's store could not be written. */
public final class StoreFailedException extends IOException {
    private static final long serialVersionUID = 1;

    StoreFailedException(String message, IOException cause) {
        super(message, cause);
    }
}
