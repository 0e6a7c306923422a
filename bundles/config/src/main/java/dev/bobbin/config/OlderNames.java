package dev.bobbin.config;

import static java.util.Map.entry;

import java.util.Map;

/** The properties that Hadoop's core and YARN have renamed. HDFS and MapReduce are given theirs as written, and know them. */
final class OlderNames {
    static final Map<String, String> CURRENT = Map.ofEntries(
            entry("dfs.df.interval", "fs.df.interval"),
            entry("dfs.nfs.exports.allowed.hosts", "nfs.exports.allowed.hosts"),
            entry("dfs.umaskmode", "fs.permissions.umask-mode"),
            entry("fs.default.name", "fs.defaultFS"),
            entry("hadoop.configured.node.mapping", "net.topology.configured.node.mapping"),
            entry("hadoop.http.rmwebapp.scheduler.page.class", "yarn.http.rmwebapp.scheduler.page.class"),
            entry("topology.node.switch.mapping.impl", "net.topology.node.switch.mapping.impl"),
            entry("topology.script.file.name", "net.topology.script.file.name"),
            entry("topology.script.number.args", "net.topology.script.number.args"),
            entry("yarn.client.max-nodemanagers-proxies", "yarn.client.max-cached-nodemanagers-proxies"),
            entry("yarn.resourcemanager.display.per-user-apps", "yarn.webapp.filter-entity-list-by-user"),
            entry("yarn.resourcemanager.system-metrics-publisher.enabled", "yarn.system-metrics-publisher.enabled"),
            entry("yarn.resourcemanager.zk-acl", "hadoop.zk.acl"),
            entry("yarn.resourcemanager.zk-auth", "hadoop.zk.auth"),
            entry("yarn.resourcemanager.zk-num-retries", "hadoop.zk.num-retries"),
            entry("yarn.resourcemanager.zk-retry-interval-ms", "hadoop.zk.retry-interval-ms"),
            entry("yarn.resourcemanager.zk-timeout-ms", "hadoop.zk.timeout-ms"));

    private OlderNames() {}

    /** The name under which a property is kept. */
    static String current(String key) {
        return CURRENT.getOrDefault(key, key);
    }
}
