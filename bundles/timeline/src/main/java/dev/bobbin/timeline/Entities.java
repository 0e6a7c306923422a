package dev.bobbin.timeline;

import dev.bobbin.api.queue.AccessList;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.AttemptReport;
import dev.bobbin.config.Links;
import dev.bobbin.kernel.protocol.Completion;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.timeline.Entity.Event;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/**
 * Words events as the server's history of applications reads them. A later entity repeats what the first said, so that one
 * which was dropped leaves no gap, and the queue and the priority are the last.
 */
record Entities(Links links) {
    private static final String APPLICATION = "YARN_APPLICATION";
    private static final String ATTEMPT = "YARN_APPLICATION_ATTEMPT";
    private static final String CONTAINER = "YARN_CONTAINER";

    Entity accepted(ApplicationReport application, AccessList viewers) {
        String list = String.join(",", new TreeSet<>(viewers.users())) + " "
                + String.join(",", new TreeSet<>(viewers.groups()));
        return application(application, Map.of(APPLICATION + "_VIEW_ACLS", list), List.of());
    }

    Entity running(ApplicationReport application) {
        return application(
                application,
                Map.of(),
                List.of(new Event(
                        APPLICATION + "_STATE_UPDATED",
                        application.launchedAt(),
                        Map.of(APPLICATION + "_STATE", application.state()))));
    }

    Entity ended(ApplicationReport application) {
        Map<String, Object> end = new HashMap<>(Map.of(
                APPLICATION + "_STATE", application.state(),
                APPLICATION + "_FINAL_STATUS", application.finalStatus(),
                APPLICATION + "_DIAGNOSTICS_INFO", application.diagnostics()));
        application
                .attempt()
                .ifPresent(last ->
                        end.put(APPLICATION + "_LATEST_APP_ATTEMPT", last.id().toString()));
        return application(
                application,
                Map.of(
                        APPLICATION + "_MEMORY", application.resourceSeconds().memory(),
                        APPLICATION + "_CPU", application.resourceSeconds().vcores(),
                        APPLICATION + "_MEM_PREEMPT_METRIC",
                                application.preemptedSeconds().memory(),
                        APPLICATION + "_CPU_PREEMPT_METRIC",
                                application.preemptedSeconds().vcores()),
                List.of(new Event(APPLICATION + "_FINISHED", application.finishedAt(), end)));
    }

    private static Entity application(ApplicationReport application, Map<String, Object> more, List<Event> later) {
        Map<String, Object> facts = new HashMap<>(more);
        facts.putAll(Map.of(
                APPLICATION + "_NAME", application.name(),
                APPLICATION + "_TYPE", application.type(),
                APPLICATION + "_USER", application.user(),
                APPLICATION + "_QUEUE", application.queue(),
                APPLICATION + "_SUBMITTED_TIME", application.submittedAt(),
                APPLICATION + "_TAGS", application.tags(),
                APPLICATION + "_UNMANAGED_APPLICATION", application.isUnmanaged(),
                APPLICATION + "_PRIORITY", application.priority()));
        application.partition().ifPresent(label -> facts.put("YARN_APP_NODE_LABEL_EXPRESSION", label));
        application.masterPartition().ifPresent(label -> facts.put("YARN_AM_NODE_LABEL_EXPRESSION", label));
        List<Event> events = new ArrayList<>(later);
        if (application.launchedAt() > 0) {
            events.add(new Event(APPLICATION + "_LAUNCHED", application.launchedAt(), Map.of()));
        }
        events.add(new Event(APPLICATION + "_CREATED", application.submittedAt(), Map.of()));
        return new Entity(APPLICATION, application.id().toString(), Map.of(), facts, events);
    }

    Entity registered(AttemptReport attempt) {
        return attempt(
                attempt,
                "_REGISTERED",
                attempt.startedAt(),
                Map.of(
                        ATTEMPT + "_HOST", attempt.address().host(),
                        ATTEMPT + "_RPC_PORT", attempt.address().rpcPort()));
    }

    Entity ended(AttemptReport attempt, ApplicationReport application) {
        return attempt(
                attempt,
                "_FINISHED",
                attempt.finishedAt(),
                Map.of(
                        ATTEMPT + "_STATE", attempt.state(),
                        ATTEMPT + "_FINAL_STATUS", application.finalStatus(),
                        ATTEMPT + "_DIAGNOSTICS_INFO", attempt.diagnostics()));
    }

    private Entity attempt(AttemptReport attempt, String event, long time, Map<String, Object> more) {
        Map<String, Object> facts = new HashMap<>(more);
        facts.put(ATTEMPT + "_TRACKING_URL", links.tracking(attempt.id().application()));
        facts.put(ATTEMPT + "_ORIGINAL_TRACKING_URL", attempt.address().trackingUrl());
        attempt.master()
                .ifPresent(master ->
                        facts.put(ATTEMPT + "_MASTER_CONTAINER", master.id().toString()));
        return new Entity(
                ATTEMPT,
                attempt.id().toString(),
                Map.of(ATTEMPT + "_PARENT", List.of(attempt.id().application().toString())),
                Map.of(),
                List.of(new Event(ATTEMPT + event, time, facts)));
    }

    Entity granted(Grant container) {
        return container(container, List.of());
    }

    Entity ended(Grant container, Completion completion, long time) {
        Map<String, Object> end = Map.of(
                CONTAINER + "_STATE", "COMPLETE",
                CONTAINER + "_EXIT_STATUS", completion.exitStatus(),
                CONTAINER + "_DIAGNOSTICS_INFO", completion.diagnostics());
        return container(container, List.of(new Event(CONTAINER + "_FINISHED", time, end)));
    }

    private Entity container(Grant container, List<Event> later) {
        List<Event> events = new ArrayList<>(later);
        events.add(new Event(CONTAINER + "_CREATED", container.grantedAt(), Map.of()));
        String allocated = CONTAINER + "_ALLOCATED_";
        return new Entity(
                CONTAINER,
                container.id().toString(),
                Map.of(CONTAINER + "_PARENT", List.of(container.id().attempt().toString())),
                Map.of(
                        allocated + "MEMORY", container.size().memory(),
                        allocated + "VCORE", container.size().vcores(),
                        allocated + "HOST", container.node().host(),
                        allocated + "PORT", container.node().port(),
                        allocated + "PRIORITY", container.priority(),
                        allocated + "HOST_HTTP_ADDRESS", links.node(container.nodeHttpAddress())),
                events);
    }
}
