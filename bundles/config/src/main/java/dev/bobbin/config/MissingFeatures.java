package dev.bobbin.config;

import dev.bobbin.api.settings.Setting;
import dev.bobbin.api.settings.Settings;
import java.util.List;
import java.util.Optional;

/** Hadoop's features that Bobbin lacks, by the property that turns each on. Those that guard something are {@link MissingProtections}. */
final class MissingFeatures {
    /**
     * One feature.
     *
     * @param off the value that leaves it off
     * @param effect what happens without it
     */
    private record Feature(String key, String off, String effect) {
        Optional<Setting> turnedOn(Settings settings) {
            return settings.find(key)
                    .filter(setting -> !setting.value().isBlank()
                            && !setting.value().strip().equalsIgnoreCase(off));
        }
    }

    private static final List<Feature> ALL = List.of(
            new Feature("yarn.resourcemanager.reservation-system.enable", "false", "reservations are refused"),
            new Feature("yarn.resourcemanager.resource-profiles.enabled", "false", "there are no resource profiles"),
            new Feature(
                    "yarn.resourcemanager.opportunistic-container-allocation.enabled",
                    "false",
                    "there are no opportunistic containers"),
            new Feature(
                    "yarn.timeline-service.enabled", "false", "the daemons publish nothing to the timeline service"),
            new Feature(
                    "yarn.resourcemanager.proxy-user-privileges.enabled",
                    "false",
                    "an application gets no new HDFS token when its own has reached its maximum lifetime"),
            new Feature(
                    "yarn.resourcemanager.application-tag-based-placement.enable",
                    "false",
                    "an application is placed by its submitter's name, whatever its tags"),
            new Feature(
                    "yarn.resourcemanager.webapp.ui-actions.enabled",
                    "true",
                    "the console offers to kill an application, which takes a right to it"),
            new Feature("hadoop.http.staticuser.user", "dr.who", "a caller without a name is dr.who"),
            new Feature(
                    "hadoop.ssl.require.client.cert",
                    "false",
                    "as in Hadoop, YARN's web ports ask for no certificate, and only the shuffle service does"),
            new Feature(
                    "yarn.resourcemanager.zk-state-store.root-node.acl",
                    "",
                    "the whole store is under hadoop.zk.acl, or else only holders of its key may change it"),
            new Feature("yarn.federation.enabled", "false", "this cluster stands alone"));

    private MissingFeatures() {}

    static List<String> warnings(Settings settings) {
        return ALL.stream()
                .flatMap(feature -> feature.turnedOn(settings).stream()
                        .map(setting -> setting.fault("not supported: " + feature.effect())))
                .toList();
    }
}
