package dev.bobbin.host;

import org.jspecify.annotations.Nullable;

/**
 * A call into a plugin threw or hung. The message continues a sentence that starts with the plugin's name. Keep only the message:
 * the cause keeps the plugin's classes loaded.
 */
public final class PluginFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    private PluginFailure(String message, @Nullable Throwable thrown) {
        super(message, thrown, false, false);
    }

    static PluginFailure hung(String message) {
        return new PluginFailure(message, null);
    }

    static PluginFailure threw(Throwable thrown) {
        return new PluginFailure("threw " + thrown, thrown);
    }

    /** Whether the plugin's code may still be running. If not, {@link #getCause} is what it threw. */
    public boolean isHang() {
        return getCause() == null;
    }

    /** Throws the cause if it is of a type by which the code says no, and otherwise returns this failure. */
    public PluginFailure unless(Class<? extends RuntimeException> refusal) {
        if (refusal.isInstance(getCause())) {
            throw refusal.cast(getCause());
        }
        return this;
    }
}
