package dev.bobbin.testkit;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.protocol.Allocation;
import dev.bobbin.cluster.protocol.MasterUpdate;
import dev.bobbin.cluster.protocol.Registration;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.AttemptReport;
import dev.bobbin.cluster.report.FinalStatus;
import dev.bobbin.cluster.report.MasterAddress;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.Completion;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.protocol.Rejection;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A scripted application and its master. */
public final class TestApplication {
    private final TestCluster cluster;
    private final ApplicationId id;
    private final Map<ContainerId, Grant> held = new LinkedHashMap<>();
    private final List<Completion> completions = new ArrayList<>();
    private final List<Rejection> rejections = new ArrayList<>();
    private int lastPriority;

    TestApplication(TestCluster cluster, ApplicationId id) {
        this.cluster = cluster;
        this.id = id;
    }

    public ApplicationId id() {
        return id;
    }

    public ApplicationReport report() {
        return cluster.kernel().reports().application(id).orElseThrow();
    }

    /** The latest attempt. */
    public AttemptReport attempt() {
        return report().attempt().orElseThrow(() -> new AssertionError(report().diagnostics()));
    }

    /** Starts the master in the container that it has been granted, and registers it. */
    public Registration startMaster() {
        Grant master = attempt().master().orElseThrow(() -> new AssertionError(report().diagnostics()));
        cluster.kernel().masters().launched(attempt().id());
        cluster.nodeOf(master).start(master);
        return register();
    }

    /** Registers the master of the latest attempt, which knows only of the containers that it inherits. */
    public Registration register() {
        Registration registration =
                cluster.kernel().masters().register(attempt().id(), MasterAddress.NONE);
        held.clear();
        registration.inherited().forEach(grant -> held.put(grant.id(), grant));
        return registration;
    }

    /** Adds an ask that is less urgent than those before it. */
    public TestApplication ask(Resources size, int count) {
        return ask(AskRow.anywhere(++lastPriority, size, count));
    }

    public TestApplication ask(AskRow... rows) {
        return update(MasterUpdate.of(List.of(rows), List.of()));
    }

    public TestApplication release(Grant container) {
        return update(MasterUpdate.of(List.of(), List.of(container.id())));
    }

    public TestApplication update(MasterUpdate update) {
        cluster.kernel().masters().update(attempt().id(), update);
        return this;
    }

    /** Hears what has happened. */
    public Allocation heartbeat() {
        update(MasterUpdate.of(List.of(), List.of()));
        Allocation allocation = cluster.kernel().masters().collect(attempt().id());
        allocation.granted().forEach(grant -> held.put(grant.id(), grant));
        allocation.completed().forEach(completion -> held.remove(completion.id()));
        completions.addAll(allocation.completed());
        rejections.addAll(allocation.rejected());
        return allocation;
    }

    /** After a heartbeat, the containers that the master holds besides its own, oldest first. */
    public List<Grant> containers() {
        heartbeat();
        return List.copyOf(held.values());
    }

    /** After a heartbeat, every completion that the application has heard of. */
    public List<Completion> completions() {
        heartbeat();
        return List.copyOf(completions);
    }

    /** After a heartbeat, every scheduling request that has been given up. */
    public List<Rejection> rejections() {
        heartbeat();
        return List.copyOf(rejections);
    }

    /** Lets its oldest containers exit successfully. */
    public TestApplication complete(int count) {
        containers().subList(0, count).forEach(grant -> cluster.nodeOf(grant).exit(grant.id(), ExitStatus.SUCCESS));
        return this;
    }

    /** Unregisters successfully. A managed master goes on until {@link #exitMaster}. */
    public void finish() {
        cluster.kernel().masters().finish(attempt().id(), FinalStatus.SUCCEEDED, "", "");
    }

    public void exitMaster(int exitStatus) {
        Grant master = attempt().master().orElseThrow();
        cluster.nodeOf(master).exit(master.id(), exitStatus);
    }
}
