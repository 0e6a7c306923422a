package dev.bobbin.cluster;

import dev.bobbin.cluster.protocol.AccessControl;
import dev.bobbin.cluster.protocol.ClientProtocol;
import dev.bobbin.cluster.protocol.ClusterListener;
import dev.bobbin.cluster.protocol.LabelAdministration;
import dev.bobbin.cluster.protocol.MasterProtocol;
import dev.bobbin.cluster.protocol.NodeAdministration;
import dev.bobbin.cluster.protocol.NodeProtocol;
import dev.bobbin.cluster.recovery.Recovery;
import dev.bobbin.cluster.report.Reports;
import dev.bobbin.kernel.policy.PolicyControl;
import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The state of a cluster and all that changes it. It has no threads and does no I/O: one thread at a time calls its
 * desks and then {@link #advance}. In a daemon that thread is the {@link ClusterLoop}'s.
 */
@ProviderType
public interface Cluster {
    ClientProtocol clients();

    MasterProtocol masters();

    NodeProtocol nodes();

    NodeAdministration nodeControl();

    Recovery memory();

    LabelAdministration labels();

    AccessControl access();

    PolicyControl policies();

    Reports reports();

    /** Adds a listener for what happens from now on. */
    void listen(ClusterListener listener);

    /**
     * Fires the timers that are due and runs one bounded scheduling round.
     *
     * @return when to call again, by the kernel's clock, if no desk is called before; not in the future if work remains
     */
    long advance();

    /** Recounts the whole ledger, and describes each discrepancy. Slow: this is for tests. */
    List<String> audit();
}
