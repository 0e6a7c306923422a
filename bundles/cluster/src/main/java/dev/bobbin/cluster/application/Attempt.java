package dev.bobbin.cluster.application;

import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.placement.Constraint;
import dev.bobbin.cluster.report.AttemptReport;
import dev.bobbin.cluster.report.MasterAddress;
import dev.bobbin.kernel.protocol.Grant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One run of an application's master. */
final class Attempt {
    private static final int MAX_DIAGNOSTICS = 64 * 1024;

    final AttemptId id;
    final long startedAt;
    AttemptReport.State state;
    MasterAddress address = MasterAddress.NONE;
    private String diagnostics = "";
    Map<Set<String>, Constraint> constraints = Map.of();
    float progress;
    long finishedAt;

    @Nullable
    Grant master;

    Attempt(AttemptId id, AttemptReport.State state, long startedAt) {
        this.id = id;
        this.state = state;
        this.startedAt = startedAt;
    }

    /** A master that was registered with an earlier kernel must register again. */
    static Attempt resumed(AttemptReport report) {
        Attempt attempt = new Attempt(
                report.id(),
                report.state() == AttemptReport.State.RUNNING ? AttemptReport.State.LAUNCHED : report.state(),
                report.startedAt());
        attempt.master = report.master().orElse(null);
        attempt.address = report.address();
        attempt.diagnostics = report.diagnostics();
        attempt.finishedAt = report.finishedAt();
        return attempt;
    }

    boolean isRegistered() {
        return state == AttemptReport.State.RUNNING || state == AttemptReport.State.FINISHING;
    }

    void diagnose(String text) {
        diagnostics = shortened(text);
    }

    /** Diagnostics are kept long after their application has ended, so their size is bounded. */
    static String shortened(String text) {
        return text.length() <= MAX_DIAGNOSTICS ? text : text.substring(0, MAX_DIAGNOSTICS) + "...";
    }

    void trackAt(String url) {
        address = new MasterAddress(address.host(), address.rpcPort(), url);
    }

    AttemptReport report() {
        return new AttemptReport(id, state, Optional.ofNullable(master), address, diagnostics, startedAt, finishedAt);
    }
}
