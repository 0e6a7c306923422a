package dev.bobbin.kernel.policy;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.kernel.protocol.KernelException;

/** A change of policies was refused as a whole, because one policy threw or hung. */
public final class PolicyRefusedException extends KernelException {
    private static final long serialVersionUID = 1;

    private final PluginKind kind;
    private final String name;

    /** The cause completes a sentence that starts with the policy's name. */
    public PolicyRefusedException(PluginKind kind, String name, String cause) {
        super(Fault.INVALID_REQUEST, name + " " + cause);
        this.kind = kind;
        this.name = name;
    }

    public PluginKind kind() {
        return kind;
    }

    public String name() {
        return name;
    }
}
