package dev.bobbin.daemon.store;

import java.io.IOException;
import java.util.Optional;

/** Reads single entries of a store. */
@FunctionalInterface
public interface StoreView {
    Optional<byte[]> get(String key) throws IOException;
}
