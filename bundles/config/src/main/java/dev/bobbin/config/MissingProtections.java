package dev.bobbin.config;

import dev.bobbin.api.settings.Settings;
import java.util.List;
import java.util.Optional;

/** Hadoop's features that Bobbin lacks, and without which it would grant more than the site intends. */
final class MissingProtections {
    private static final String RM = "yarn.resourcemanager.";
    private static final String HADOOP = "org.apache.hadoop.";
    private static final String PLACEMENT = HADOOP + "yarn.server.resourcemanager.placement.";

    /**
     * One feature.
     *
     * @param effect what Bobbin would do without it
     * @param harmless the values that leave it off, or whose work Bobbin does in its own way
     */
    private record Feature(String key, String effect, List<String> harmless) {
        Feature(String key, String effect, String... harmless) {
            this(key, effect, List.of(harmless));
        }

        Optional<String> refusal(Settings settings) {
            return settings.list(key).stream()
                    .filter(value -> harmless.stream().noneMatch(value::equalsIgnoreCase))
                    .findFirst()
                    .map(value -> settings.find(key)
                            .orElseThrow()
                            .fault("'" + value + "' is not supported, and Bobbin would " + effect
                                    + "; if that is acceptable, remove it"));
        }
    }

    private static final List<Feature> ALL = List.of(
            new Feature("hadoop.zk.ssl.enabled", "speak to ZooKeeper without TLS", "false"),
            new Feature(RM + "zk-client-ssl.enabled", "speak to ZooKeeper without TLS", "false"),
            new Feature(
                    "yarn.authorization-provider",
                    "grant rights by yarn.admin.acl and the queue file alone",
                    HADOOP + "yarn.security.ConfiguredYarnAuthorizer"),
            new Feature(
                    RM + "configuration.provider-class",
                    "take its access lists from the local files",
                    HADOOP + "yarn.LocalConfigurationProvider"),
            new Feature(
                    "yarn.scheduler.configuration.store.class",
                    "take the queues' limits and access lists from the queue file, not from that store",
                    "file",
                    "memory"),
            new Feature(
                    "yarn.scheduler.queue-placement-rules",
                    "let submitters choose the queues that this rule chooses for them",
                    "user-group",
                    "app-name",
                    PLACEMENT + "UserGroupMappingPlacementRule",
                    PLACEMENT + "AppNameMappingPlacementRule",
                    PLACEMENT + "CSMappingPlacementRule"),
            new Feature(RM + "application-master-service.processors", "pass masters' calls on unchecked by it"),
            new Feature(
                    RM + "submission-preprocessor.enabled", "let submitters choose their queues and labels", "false"),
            new Feature(
                    "yarn.node-labels.exclusive-enforced-partitions",
                    "let an application use that partition beside others"),
            new Feature(
                    RM + "application-https.policy",
                    "give masters no certificates, and fetch their pages in the clear",
                    "NONE"),
            new Feature(
                    "yarn.nodemanager.runtime.linux.sandbox-mode",
                    "run containers without the Java sandbox",
                    "disabled"),
            new Feature("hadoop.http.authentication.type", "not authenticate callers with it", "simple", "kerberos"),
            new Feature(
                    "hadoop.http.filter.initializers",
                    "serve HTTP without that filter",
                    HADOOP + "hdfs.web.AuthFilterInitializer",
                    HADOOP + "http.lib.StaticUserWebFilter",
                    HADOOP + "security.AuthenticationFilterInitializer",
                    HADOOP + "security.HttpCrossOriginFilterInitializer",
                    HADOOP + "security.authentication.server.ProxyUserAuthenticationFilterInitializer",
                    HADOOP + "yarn.server.security.http.RMAuthenticationFilterInitializer",
                    HADOOP + "yarn.server.timeline.security.TimelineAuthenticationFilterInitializer",
                    HADOOP
                            + "yarn.server.timelineservice.reader.security.TimelineReaderAuthenticationFilterInitializer",
                    HADOOP + "yarn.server.webproxy.amfilter.AmFilterInitializer"));

    private MissingProtections() {}

    static List<String> refusals(Settings settings) {
        return ALL.stream()
                .flatMap(feature -> feature.refusal(settings).stream())
                .toList();
    }
}
