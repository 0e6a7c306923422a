package dev.bobbin.web.rm.openapi;

import dev.bobbin.client.model.ApplicationInfo;
import dev.bobbin.client.model.ApplicationPage;
import dev.bobbin.client.model.AttemptInfo;
import dev.bobbin.client.model.ContainerInfo;
import dev.bobbin.client.model.DevicesInfo;
import dev.bobbin.client.model.EndedContainersInfo;
import dev.bobbin.client.model.ExplanationInfo;
import dev.bobbin.client.model.FitInfo;
import dev.bobbin.client.model.HistoryInfo;
import dev.bobbin.client.model.IncidentsInfo;
import dev.bobbin.client.model.InstallPreviewInfo;
import dev.bobbin.client.model.LogMatches;
import dev.bobbin.client.model.LogPart;
import dev.bobbin.client.model.LogsInfo;
import dev.bobbin.client.model.NodeInfo;
import dev.bobbin.client.model.NodeTile;
import dev.bobbin.client.model.NoticeInfo;
import dev.bobbin.client.model.OverviewInfo;
import dev.bobbin.client.model.PartitionInfo;
import dev.bobbin.client.model.PluginInfo;
import dev.bobbin.client.model.PolicyInfo;
import dev.bobbin.client.model.PolicyMetricsInfo;
import dev.bobbin.client.model.PreviewInfo;
import dev.bobbin.client.model.ProbationInfo;
import dev.bobbin.client.model.QueueEditPreviewInfo;
import dev.bobbin.client.model.QueueInfo;
import dev.bobbin.client.model.QueuePropertiesInfo;
import dev.bobbin.client.model.RefreshInfo;
import dev.bobbin.client.model.RefreshPreviewInfo;
import dev.bobbin.client.model.RightsInfo;
import dev.bobbin.client.model.RolloutInfo;
import dev.bobbin.client.model.SessionInfo;
import dev.bobbin.client.model.ShadowInfo;
import dev.bobbin.client.model.SwapInfo;
import dev.bobbin.client.model.TokenInfo;
import dev.bobbin.client.model.UsageInfo;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What OpenAPI says of a route under {@code /api/v1}.
 *
 * @param signature the method, the path with the names of its parameters, and what the body has if there is one: a jar, an object, or one field of JSON.
 *     After a name, ! means required, # a number and * repeated
 */
record Operation(String signature, String summary, Class<?> reply) {
    static final List<Operation> ALL = List.of(
            new Operation("GET /role", "Whether this ResourceManager is ACTIVE or STANDBY", String.class),
            new Operation("GET /openapi.json", "This document", Map.class),
            new Operation("GET /session", "Who the caller is taken for", SessionInfo.class),
            new Operation("POST /session", "The same, for a caller who must prove its name", SessionInfo.class),
            new Operation("DELETE /session", "Ends the caller's passes for applications' pages", Boolean.class),
            new Operation("POST /token/check", "Succeeds for an administrator", Boolean.class),
            new Operation("POST /tokens/{user}?seconds#", "Makes a token for a user", TokenInfo.class),
            new Operation("POST /passes/{address}", "Makes a pass for the node with a web address", String.class),
            new Operation(
                    "GET /passes/{address}/{pass}?listening-ms#",
                    "Whether a pass is good, and was made since its node began to listen",
                    Boolean.class),
            new Operation(
                    "GET /overview?seconds#", "The cluster in figures, and its use over time", OverviewInfo.class),
            new Operation("GET /apps", "All applications, in order of submission", ApplicationInfo[].class),
            new Operation(
                    "GET /search?text&states&status&offset#&limit#",
                    "The applications whose id, name, user, queue, type or tags have every word",
                    ApplicationPage.class),
            new Operation("GET /apps/{id}", "One application", ApplicationInfo.class),
            new Operation("GET /apps/{id}/attempts", "Its attempts, oldest first", AttemptInfo[].class),
            new Operation("GET /apps/{id}/containers?limit#", "Its live containers", ContainerInfo[].class),
            new Operation(
                    "GET /apps/{id}/ended-containers",
                    "Its failed containers and the latest others that have ended",
                    EndedContainersInfo.class),
            new Operation("GET /apps/{id}/rights", "Whether the caller may view it, and change it", RightsInfo.class),
            new Operation(
                    "GET /apps/{id}/logs?node&container", "Its logs, on its nodes and aggregated", LogsInfo.class),
            new Operation(
                    "GET /apps/{id}/logs/{container}/{file}?node&bytes#",
                    "The end of a log, from a node or else from the aggregated ones",
                    byte[].class),
            new Operation(
                    "GET /apps/{id}/logs/{container}/{file}/part?node&start#&bytes#",
                    "Up to 1 MiB of a log, by default its end. A negative start counts from there",
                    LogPart.class),
            new Operation(
                    "GET /apps/{id}/logs/{container}/{file}/matches?node&text!&start#",
                    "Searches a log for a few seconds, and says where to go on",
                    LogMatches.class),
            new Operation("GET /apps/{id}/logs/{container}/{file}/download?node", "A whole log", byte[].class),
            new Operation(
                    "POST /apps/{id}/logs/{container}/{file}/download?node",
                    "An address that gives that log once, within a minute, without a token",
                    String.class),
            new Operation("GET /downloads/{pass}", "Such an address", byte[].class),
            new Operation("GET /apps/{id}/nodes", "The web address of each node that it has used", String[].class),
            new Operation("GET /apps/{id}/waits", "Why each of its asks waits", ExplanationInfo.class),
            new Operation(
                    "POST /apps/{id}/page",
                    "An address at which a browser sees its pages as the caller, for up to an hour",
                    String.class),
            new Operation("POST /apps/{id}/kill", "Kills it", ApplicationInfo.class),
            new Operation(
                    "GET /fit?user!&queue&label&master&containers*&tag*", "Whether a job would fit", FitInfo.class),
            new Operation("GET /queues?partition", "The queues of a partition, in tree order", QueueInfo[].class),
            new Operation(
                    "GET /usage?since&until&by&user&queue",
                    "Who has used how much, by user, queue, day or application",
                    UsageInfo.class),
            new Operation(
                    "GET /queues/properties",
                    "Capacity's properties, and whether they can be edited here",
                    QueuePropertiesInfo.class),
            new Operation(
                    "POST /queues/edits/dry-run object",
                    "What an edit would do. The body is that of Hadoop's scheduler-conf",
                    QueueEditPreviewInfo.class),
            new Operation(
                    "POST /queues/edits?basis!&reason object",
                    "Makes the edit, unless its dry run is outdated, and gives the warnings",
                    String[].class),
            new Operation("GET /map", "All nodes, in brief", NodeTile[].class),
            new Operation("GET /nodes", "All nodes", NodeInfo[].class),
            new Operation("GET /nodes/{node}", "One node", NodeInfo.class),
            new Operation("GET /nodes/{node}/devices", "Its devices and their holders", DevicesInfo.class),
            new Operation("POST /nodes/refresh?graceful&timeout#", "Reads the files of hosts again", NodeInfo[].class),
            new Operation("GET /partitions", "All partitions", PartitionInfo[].class),
            new Operation("PUT /partitions/{name}?exclusive", "Adds a label", PartitionInfo[].class),
            new Operation("DELETE /partitions/{name}", "Removes a label", PartitionInfo[].class),
            new Operation(
                    "PUT /nodes/{node}/partition name",
                    "Moves a node, or all of a host's, to a partition",
                    PartitionInfo[].class),
            new Operation(
                    "DELETE /nodes/{node}/partition", "Moves them to the default partition", PartitionInfo[].class),
            new Operation(
                    "PUT /hosts/{host}/attributes/{name} value",
                    "Sets an attribute, and gives all of the host's",
                    Map.class),
            new Operation(
                    "DELETE /hosts/{host}/attributes/{name}", "Removes an attribute, and gives the rest", Map.class),
            new Operation("GET /policies", "The policies in force, and their probation", PolicyInfo.class),
            new Operation("GET /policies/metrics", "What they publish", PolicyMetricsInfo[].class),
            new Operation("PUT /policies/{kind}?accept&reason&revision name", "Swaps a policy", SwapInfo.class),
            new Operation(
                    "PUT /policies/{kind}/accepted/{harm}?reason&revision",
                    "Accepts a harm from the policy in force",
                    ProbationInfo.class),
            new Operation(
                    "DELETE /policies/{kind}/accepted/{harm}?reason&revision", "Withdraws that", ProbationInfo.class),
            new Operation(
                    "POST /policies/rollback?reason&revision", "Undoes the last change of policies", SwapInfo[].class),
            new Operation(
                    "POST /policies/{kind}/rollback?reason&revision",
                    "Goes back one step in one kind",
                    SwapInfo[].class),
            new Operation("POST /policies/{kind}/{name}/dry-run?accept", "What a swap would do", PreviewInfo.class),
            new Operation(
                    "POST /policies/{kind}/{name}/shadow",
                    "Starts to compare a policy with the one in force",
                    ShadowInfo.class),
            new Operation("GET /policies/shadow", "That comparison so far", ShadowInfo.class),
            new Operation("DELETE /policies/shadow", "Stops it", ShadowInfo.class),
            new Operation(
                    "GET /policies/history?limit#&offset#",
                    "What has happened to policies and plugins, oldest first, less the latest offset. X-Total-Count says how much there is",
                    HistoryInfo[].class),
            new Operation("GET /notices", "What has gone wrong with policies and plugins", NoticeInfo[].class),
            new Operation("POST /refresh?reason&revision", "Reads the configuration again", RefreshInfo.class),
            new Operation("POST /refresh/dry-run", "What a refresh would do", RefreshPreviewInfo.class),
            new Operation(
                    "POST /backup", "Writes a backup on the ResourceManager's host, and gives its path", String.class),
            new Operation(
                    "GET /rollouts",
                    "The device plugins that nodes should have, and each node's progress",
                    RolloutInfo[].class),
            new Operation(
                    "POST /rollouts?nodes&allow-fewer-devices&reason jar",
                    "Starts to roll a bundle of device plugins out",
                    RolloutInfo.class),
            new Operation(
                    "DELETE /rollouts/{name}?nodes&reason",
                    "Takes NAME or NAME@VERSION from nodes, if it was rolled out",
                    RolloutInfo[].class),
            new Operation(
                    "GET /plugins/incidents",
                    "The plugins that are left out after a crash, and the threads that plugins have leaked",
                    IncidentsInfo.class),
            new Operation(
                    "POST /plugins/{name}/reinstate?reason",
                    "Starts a bundle that is left out, and gives its plugins",
                    PluginInfo[].class),
            new Operation("GET /plugins", "The installed plugins", PluginInfo[].class),
            new Operation("POST /plugins/dry-run jar", "What installing a bundle would do", InstallPreviewInfo.class),
            new Operation(
                    "POST /plugins?reason&revision jar",
                    "Installs a bundle, and gives its plugins",
                    PluginInfo[].class),
            new Operation(
                    "DELETE /plugins/{name}?reason&revision",
                    "Removes NAME or NAME@VERSION, and gives the plugins that went",
                    PluginInfo[].class));

    private String[] words() {
        return signature.split(" ", -1);
    }

    String method() {
        return words()[0];
    }

    String path() {
        return words()[1].replaceFirst("\\?.*", "");
    }

    Stream<String> parameters() {
        return Stream.of(words()[1].split("[?&]")).skip(1);
    }

    Optional<String> body() {
        return Stream.of(words()).skip(2).findFirst();
    }
}
