package dev.bobbin.api.plugin;

import java.util.Map;
import org.osgi.annotation.versioning.ProviderType;

/** What a kernel offers a policy that it has opened. The policy may keep it. */
@ProviderType
public interface PolicyHost {
    /** The most characters that a {@link #state} holds, counting each key, each value and {@link #ENTRY_OVERHEAD}. */
    int MAX_STATE = 256 * 1024;

    /** What an entry of a {@link #state} counts for, besides its key and its value. */
    int ENTRY_OVERHEAD = 16;

    /**
     * What the policies of this kind and name have kept, with the entry that was put longest ago first. It outlasts a refresh, an
     * upgrade, a swap to another policy and back, a restart and a failover. A crash loses the changes of the last ten seconds.
     *
     * <p>It takes no nulls. A {@code put} that would take it past {@link #MAX_STATE} throws {@link IllegalStateException}.
     */
    Map<String, String> state();

    /** How many more characters the {@link #state} takes. */
    int roomInState();

    /**
     * Whether the policy runs on a copy of the cluster: before a swap, in a dry run or as a shadow. Its state is then a copy too,
     * and is thrown away. It should touch nothing outside itself.
     */
    boolean isRehearsal();
}
