package dev.bobbin.daemon.store;

import java.util.Locale;

/** A ResourceManager's two stores: its own, and the one that it shares under high availability. */
public enum StoreKind {
    SQLITE,
    ZOOKEEPER;

    /** The command with which an operator has a stopped ResourceManager go on with this store, whatever speaks against it. */
    public String command() {
        return "'bobbin resourcemanager --keep-store " + name().toLowerCase(Locale.ROOT) + "'";
    }
}
