package dev.bobbin.web.rm.hadoop;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.api.queue.AccessList;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.Entitlement;
import dev.bobbin.api.view.Headcount;
import dev.bobbin.cluster.report.Holding;
import dev.bobbin.cluster.report.QueueDetail;
import dev.bobbin.cluster.report.Totals;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.protocol.QueueReport;
import dev.bobbin.kernel.protocol.Usage;
import dev.bobbin.web.http.Json;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The route {@code scheduler} as Hadoop's Capacity Scheduler answers it. Where the queue rules do not describe a limit, there is none. */
record CapacitySchedulerInfo(QueueTrees queues, Totals totals) {
    private static final Pattern VECTOR_ENTRY = Pattern.compile("([^\\[,=]+)=([^,\\]]+)");
    private static final List<String> TEMPLATES = List.of(
            "autoQueueTemplateProperties", "autoQueueParentTemplateProperties", "autoQueueLeafTemplateProperties");

    ObjectNode info() {
        QueueTrees.Queue root = queues.root();
        return describe(root, Json.object().put("type", "capacityScheduler"))
                .<ObjectNode>set("queueCapacityVectorInfo", vector(root))
                .set("health", health());
    }

    private ObjectNode describe(QueueTrees.Queue queue, ObjectNode info) {
        QueueReport report = queue.report();
        QueueDetail detail = queue.detail();
        List<QueueTrees.Queue> everywhere = queues.everywhere(queue);
        Usage usage = everywhere.stream().map(each -> each.report().usage()).reduce(Usage.NONE, Usage::plus);
        String mode = queue.trait("mode", String.class, "percentage");
        String creation = queue.trait("autoCreationEligibility", String.class, "off");
        String name = report.path().substring(report.path().lastIndexOf('.') + 1);
        addShares(info.put("queuePath", report.path()).put("queueName", name), queue)
                .put("numApplications", report.applications())
                .put("maxParallelApps", queue.trait("maxParallelApps", Integer.class, Integer.MAX_VALUE))
                .put("isAbsoluteResource", mode.equals("absolute"))
                .put("state", report.state().name())
                .put("hideReservationQueues", false)
                .put("allocatedContainers", usage.containers())
                .put("reservedContainers", usage.reservedContainers())
                .put("pendingContainers", usage.pendingContainers())
                .put("queuePriority", 0)
                .put(
                        "orderingPolicyInfo",
                        queue.trait("orderingPolicyInfo", String.class, report.isLeaf() ? "fifo" : "utilization"))
                .put("autoCreateChildQueueEnabled", creation.equals("legacy"))
                .put("mode", mode)
                .put("queueType", report.isLeaf() ? "leaf" : "parent")
                .put("creationMethod", detail.isDeclared() ? "static" : "dynamicFlexible")
                .put("autoCreationEligibility", creation)
                .putObject("leafQueueTemplate");
        TEMPLATES.forEach(info::putObject);
        new TreeSet<>(report.partitions())
                .forEach(label -> info.withArrayProperty("nodeLabels").add(label));
        if (!report.defaultPartition().isEmpty()) {
            info.put("defaultNodeLabelExpression", report.defaultPartition());
        }
        queues.with(
                info,
                Map.of(
                        "resourcesUsed",
                        report.usage().used(),
                        "minEffectiveCapacity",
                        report.entitlement().guarantee(),
                        "maxEffectiveCapacity",
                        report.entitlement().maximum(),
                        "maximumAllocation",
                        detail.maximumAllocation()));
        addLists(info, everywhere, detail);
        return report.isLeaf()
                ? addLeaf(
                        info.put("type", "capacitySchedulerLeafQueueInfo").put("numContainers", usage.containers()),
                        queue)
                : info.set(
                        "queues",
                        Json.listed("queue", queues.childrenOf(queue).map(child -> describe(child, Json.object()))));
    }

    /** Shares are of memory: plain ones of the parent's, and absolute ones of the partition's. */
    private static ObjectNode addShares(ObjectNode info, QueueTrees.Queue queue) {
        Entitlement own = queue.report().entitlement();
        Entitlement parent = queue.parent().entitlement();
        Resources total = queue.root().partitionTotal();
        Resources used = queue.report().usage().used();
        double weight = queue.trait("weight", Double.class, -1.0);
        return info.put("capacity", percent(own.guarantee(), parent.guarantee()))
                .put("usedCapacity", (float) (100 * used.dominantShareOf(own.guarantee())))
                .put("maxCapacity", percent(own.maximum(), parent.maximum()))
                .put("absoluteCapacity", percent(own.guarantee(), total))
                .put("absoluteMaxCapacity", percent(own.maximum(), total))
                .put("absoluteUsedCapacity", (float) (100 * used.dominantShareOf(total)))
                .put("weight", weight)
                .put("normalizedWeight", weight < 0 ? 0 : (float) own.weight());
    }

    private static float percent(Resources part, Resources whole) {
        return HadoopResources.percent((double) part.memory(), whole.memory());
    }

    private ObjectNode capacities(QueueTrees.Queue queue) {
        double unlimited = queue.report().isLeaf() ? 1 : 0;
        ObjectNode info = addShares(Json.object().put("partitionName", queue.partition()), queue)
                .put(
                        "maxAMLimitPercentage",
                        100 * queue.trait("configuredMaxAMResourceLimit", Double.class, unlimited));
        return queues.with(
                info.set("queueCapacityVectorInfo", vector(queue)),
                Map.of(
                        "configuredMinResource", queue.amount("configuredMinResource", Resources.NONE),
                        "configuredMaxResource", queue.amount("configuredMaxResource", Resources.NONE),
                        "effectiveMinResource", queue.report().entitlement().guarantee(),
                        "effectiveMaxResource", queue.report().entitlement().maximum()));
    }

    private static ObjectNode vector(QueueTrees.Queue queue) {
        String text = queue.trait("configuredCapacityVector", String.class, "[]");
        return Json.listed(
                        "capacityVectorEntries",
                        VECTOR_ENTRY
                                .matcher(text)
                                .results()
                                .map(entry -> Json.object()
                                        .put("resourceName", entry.group(1))
                                        .put("resourceValue", entry.group(2))))
                .put("configuredCapacityVector", text);
    }

    private ObjectNode holding(QueueTrees.Queue queue, Usage usage, Resources masters) {
        return queues.with(
                queues.resources().describe(new Holding(queue.partition(), usage, masters)),
                masterLimits(queue, "amLimit", "userAmLimit"));
    }

    private static Map<String, Resources> masterLimits(QueueTrees.Queue queue, String ofQueue, String ofUser) {
        Resources limit =
                queue.amount("AMResourceLimit", queue.report().entitlement().maximum());
        return Map.of(ofQueue, limit, ofUser, queue.amount("userAMResourceLimit", limit));
    }

    private static ObjectNode acl(String type, AccessList list) {
        String text =
                String.join(",", new TreeSet<>(list.users())) + " " + String.join(",", new TreeSet<>(list.groups()));
        return Json.object()
                .put("accessType", type)
                .put("accessControlList", list.equals(AccessList.EVERYONE) ? "*" : text);
    }

    private ObjectNode addLeaf(ObjectNode info, QueueTrees.Queue queue) {
        QueueDetail detail = queue.detail();
        long longest = detail.terms().maximumLifetime().map(Duration::toSeconds).orElse(-1L);
        long usual = detail.terms().defaultLifetime().map(Duration::toSeconds).orElse(longest);
        addHeadcount(info, detail.headcount())
                .put("maxApplications", queue.trait("maxApplications", Integer.class, Integer.MAX_VALUE))
                .put("maxApplicationsPerUser", queue.trait("maxApplicationsPerUser", Integer.class, Integer.MAX_VALUE))
                .put("userLimit", queue.trait("userLimit", Double.class, 100.0))
                .put("userLimitFactor", queue.trait("userLimitFactor", Double.class, -1.0))
                .put("configuredMaxAMResourceLimit", queue.trait("configuredMaxAMResourceLimit", Double.class, 1.0))
                .put("preemptionDisabled", queue.trait("preemptionDisabled", Boolean.class, true))
                .put("intraQueuePreemptionDisabled", true)
                .put("defaultPriority", detail.terms().defaultPriority())
                .put("isAutoCreatedLeafQueue", !detail.isDeclared())
                .put("maxApplicationLifetime", longest)
                .put("defaultApplicationLifetime", usual);
        queues.with(
                queues.with(info, masterLimits(queue, "AMResourceLimit", "userAMResourceLimit")),
                Map.of("usedAMResource", detail.usedByMasters()));
        Map<String, ObjectNode> users = new LinkedHashMap<>();
        for (QueueTrees.Queue each : queues.everywhere(queue)) {
            for (QueueDetail.Member user : each.detail().users()) {
                users.computeIfAbsent(user.name(), name -> user(each, user))
                        .withObjectProperty("resources")
                        .withArrayProperty("resourceUsagesByPartition")
                        .add(holding(each, user.usage(), user.usedByMasters()));
            }
        }
        return info.set("users", Json.listed("user", users.values().stream()));
    }

    private ObjectNode user(QueueTrees.Queue queue, QueueDetail.Member user) {
        ObjectNode info = addHeadcount(Json.object().put("username", user.name()), user.headcount())
                .put("userWeight", user.traits().get("userWeight") instanceof Double weight ? weight : 1)
                .put("isActive", user.usage().pendingContainers() > 0);
        Resources limit = user.traits().get("userResourceLimit") instanceof Resources amount
                ? amount
                : queue.report().entitlement().maximum();
        return queues.with(
                info,
                Map.of(
                        "resourcesUsed",
                        user.usage().used(),
                        "AMResourceUsed",
                        user.usedByMasters(),
                        "userResourceLimit",
                        limit));
    }

    private static ObjectNode addHeadcount(ObjectNode info, Headcount count) {
        return info.put("numActiveApplications", count.started())
                .put("numPendingApplications", count.submitted() - count.started());
    }

    /** Scheduling has no runs here, so the last run is the last container of each kind. */
    private ObjectNode health() {
        long lastRun =
                totals.granted().map(last -> last.container().grantedAt()).orElse(0L);
        ObjectNode health = Json.object().put("lastrun", lastRun);
        addOperation(health, "allocation", totals.granted());
        addOperation(health, "preemption", totals.preempted());
        addOperation(health, "release", totals.released());
        return health;
    }

    private void addOperation(ObjectNode health, String operation, Optional<Totals.Latest> last) {
        Optional<Grant> grant = last.map(Totals.Latest::container);
        health.withArrayProperty("operationsInfo")
                .addObject()
                .put("operation", "last-" + operation)
                .put("nodeId", grant.map(Grant::node).map(Object::toString).orElse("N/A"))
                .put("containerId", grant.map(Grant::id).map(Object::toString).orElse("N/A"))
                .put("queue", last.map(Totals.Latest::queue).orElse("N/A"));
        Resources size = grant.map(Grant::size).orElse(Resources.NONE);
        health.withArrayProperty("lastRunDetails")
                .addObject()
                .put("operation", operation + "s")
                .put("count", last.isPresent() ? 1 : 0)
                .set("resources", queues.resources().describe(size));
    }

    private void addLists(ObjectNode info, List<QueueTrees.Queue> everywhere, QueueDetail detail) {
        Stream<ObjectNode> capacities = everywhere.stream().map(this::capacities);
        Stream<ObjectNode> holdings = everywhere.stream()
                .map(each -> holding(each, each.report().usage(), each.detail().usedByMasters()));
        Stream<ObjectNode> acls = Stream.of(
                acl("ADMINISTER_QUEUE", detail.terms().administer()),
                acl("APPLICATION_MAX_PRIORITY", AccessList.EVERYONE),
                acl("SUBMIT_APP", detail.terms().submit()));
        info.set("capacities", Json.listed("queueCapacitiesByPartition", capacities));
        info.set("resources", Json.listed("resourceUsagesByPartition", holdings));
        info.set("queueAcls", Json.listed("queueAcl", acls));
    }
}
