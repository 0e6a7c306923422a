package dev.bobbin.hadoop.rm.master;

import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.cluster.protocol.ClusterListener;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.hadoop.rm.tokens.MasterSecrets;
import dev.bobbin.hadoop.rm.tokens.NodeTokenIssuer;
import dev.bobbin.kernel.protocol.Grant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.yarn.exceptions.ApplicationAttemptNotFoundException;

/** The attempts that have started and not ended, each with its master's session. Thread-safe. */
public final class MasterSessions implements ClusterListener {
    private final Map<AttemptId, MasterSession> live = new ConcurrentHashMap<>();
    private final NodeTokenIssuer nodeTokens;
    private final MasterSecrets secrets;
    private final AtomicReference<NodeNumbers> numbers = new AtomicReference<>(new NodeNumbers(0));

    public MasterSessions(NodeTokenIssuer nodeTokens, MasterSecrets secrets) {
        this.nodeTokens = nodeTokens;
        this.secrets = secrets;
    }

    @Override
    public void attemptStarted(AttemptId attempt, Submission submission) {
        live.put(attempt, new MasterSession(attempt, submission, nodeTokens, this::nodeNumbers, secrets));
    }

    @Override
    public void attemptEnded(AttemptId attempt, Optional<Grant> master) {
        live.remove(attempt);
    }

    private NodeNumbers nodeNumbers() {
        return numbers.updateAndGet(known -> known.under(nodeTokens.nodeKeyId()));
    }

    MasterSession of(AttemptId attempt) throws ApplicationAttemptNotFoundException {
        MasterSession session = live.get(attempt);
        if (session == null) {
            throw new ApplicationAttemptNotFoundException("The attempt " + attempt + " has ended");
        }
        return session;
    }
}
