package dev.bobbin.config;

import static java.net.InetSocketAddress.createUnresolved;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.queue.AccessList;
import dev.bobbin.api.resource.ResourceType;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Unit;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigurationTest {
    @TempDir
    Path directory;

    private Configuration load(String... keysAndValues) throws IOException {
        Map<String, String> properties = new HashMap<>();
        for (int index = 0; index < keysAndValues.length; index += 2) {
            properties.put(keysAndValues[index], keysAndValues[index + 1]);
        }
        SiteFiles.write(directory.resolve("yarn-site.xml"), properties);
        return Configuration.load(directory, Map.of());
    }

    @Test
    void listensOnLoopbackUnlessTold() throws IOException {
        Configuration configuration = load();
        for (Endpoint endpoint : Endpoint.values()) {
            assertThat(configuration.bindAddress(endpoint))
                    .isEqualTo(createUnresolved("127.0.0.1", endpoint.defaultPort(configuration.protection())));
        }
        assertThat(configuration.resourceTypes().all()).isEqualTo(ResourceTypes.DEFAULT.all());
        assertThat(configuration.warnings()).isEmpty();
    }

    @Test
    void oneHostNameServesAllTheResourceManagersPorts() throws IOException {
        Configuration configuration = load(
                "yarn.resourcemanager.hostname", "rm.example",
                "yarn.resourcemanager.bind-host", "0.0.0.0",
                "yarn.resourcemanager.webapp.address", " ${yarn.resourcemanager.hostname}:80\n",
                "yarn.resourcemanager.admin.address", "[::1]");
        assertThat(configuration.address(Endpoint.TRACKER)).isEqualTo(createUnresolved("rm.example", 8031));
        assertThat(configuration.address(Endpoint.WEB)).isEqualTo(createUnresolved("rm.example", 80));
        assertThat(configuration.address(Endpoint.ADMIN)).isEqualTo(createUnresolved("::1", 8033));
        assertThat(configuration.bindAddress(Endpoint.WEB)).isEqualTo(createUnresolved("0.0.0.0", 80));
        assertThat(configuration.warnings())
                .satisfiesExactly(
                        first -> assertThat(first).contains("NodeManagers listen on loopback"),
                        second -> assertThat(second).contains("OPEN TO THE NETWORK", "0.0.0.0"));
    }

    @Test
    void aNodeWithOnlyABindHostIsReachedThere() throws IOException {
        assertThat(load("yarn.nodemanager.bind-host", "127.0.0.7").address(Endpoint.NODE_WEB))
                .isEqualTo(createUnresolved("127.0.0.7", 8042));
    }

    @Test
    void stateIsKeptWhereARebootLeavesIt() throws IOException {
        assertThat(load().stateDirectory()).isEqualTo(Path.of(System.getProperty("user.home"), ".local/state/bobbin"));
        assertThat(Configuration.load(directory, Map.of("XDG_STATE_HOME", "/s")).stateDirectory())
                .isEqualTo(Path.of("/s/bobbin"));
        assertThat(load("bobbin.state-dir", "state").stateDirectory()).isEqualTo(directory.resolve("state"));
    }

    @Test
    void variablesReachHadoopsDefaults() throws IOException {
        assertThat(load("a", "${hadoop.tmp.dir}/nm").settings().text("a"))
                .contains("/tmp/hadoop-" + System.getProperty("user.name") + "/nm");
    }

    @Test
    void resourceTypesHaveUnitsAndBounds() throws IOException {
        SiteFiles.write(
                directory.resolve("resource-types.xml"),
                Map.of(
                        "yarn.resource-types", "com.acme/licence,\n yarn.io/gpu",
                        "yarn.resource-types.com.acme/licence.units", "k",
                        "yarn.resource-types.com.acme/licence.maximum-allocation", "2M",
                        "yarn.resource-types.memory-mb.maximum-allocation", "16Gi"));
        ResourceTypes types = load(
                        "yarn.scheduler.maximum-allocation-mb", "4096",
                        "yarn.scheduler.minimum-allocation-mb", "128",
                        "yarn.scheduler.increment-allocation-vcores", "2")
                .resourceTypes();
        assertThat(types.all())
                .containsExactly(
                        new ResourceType("memory-mb", Unit.MEBI, 128, 16384, 1024),
                        new ResourceType("vcores", Unit.ONE, 1, 4, 2),
                        new ResourceType("com.acme/licence", Unit.KILO, 0, 2000, 1),
                        ResourceType.counted("yarn.io/gpu"),
                        ResourceType.counted("bobbin/gpu-milli"));
        assertThat(types.get(2).parse("5G")).isEqualTo(5_000_000);
    }

    @ParameterizedTest
    @CsvSource({
        "yarn.resource-types, memory, reserved",
        "yarn.resource-types, 9x, not a valid name",
        "yarn.resource-types, a b, not a valid name",
        "yarn.resource-types.memory-mb.units, Gi, cannot be changed",
        "yarn.scheduler.maximum-allocation-mb, 512, exceeds the maximum",
        "yarn.scheduler.minimum-allocation-vcores, 5, exceeds the maximum",
        "yarn.scheduler.minimum-allocation-mb, -1, not an amount",
        "yarn.scheduler.increment-allocation-mb, 0, at least 1",
        "yarn.resourcemanager.hostname, rm:8032, without a port",
        "yarn.nodemanager.address, nm:70000, at most 65535",
        "bobbin.state-dir, ~/state, nothing expands"
    })
    void refuses(String key, String value, String cause) {
        assertThatThrownBy(() -> load(key, value))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageStartingWith("yarn-site.xml:3: " + key)
                .hasMessageContaining(cause);
    }

    @Test
    void warnsOfBoundsOnAnUndeclaredType() throws IOException {
        assertThat(load("yarn.resource-types.vcore.maximum-allocation", "8").warnings())
                .singleElement()
                .asString()
                .endsWith("did you mean yarn.resource-types.vcores.maximum-allocation?");
    }

    @ParameterizedTest
    @CsvSource({
        "yarn.authorization-provider, org.apache.ranger.authorization.yarn.authorizer.RangerYarnAuthorizer",
        "yarn.resourcemanager.application-https.policy, STRICT",
        "yarn.resourcemanager.application-https.policy, LENIENT",
        "yarn.nodemanager.runtime.linux.sandbox-mode, enforcing",
        "yarn.scheduler.queue-placement-rules, 'user-group, com.acme.ByCostCentre'",
        "hadoop.http.authentication.type, com.acme.SingleSignOn",
        "hadoop.http.filter.initializers, 'org.apache.hadoop.http.lib.StaticUserWebFilter, com.acme.Firewall'"
    })
    void daemonsDoNotRunOpenWhereProtectionWasAskedFor(String key, String value) throws IOException {
        Configuration configuration = load(key, value);
        assertThatThrownBy(configuration::requireSupported)
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining(key);
    }

    @ParameterizedTest
    @CsvSource({
        "yarn.authorization-provider, org.apache.hadoop.yarn.security.ConfiguredYarnAuthorizer",
        "yarn.resourcemanager.application-https.policy, none",
        "yarn.scheduler.queue-placement-rules, 'user-group, app-name'",
        "yarn.resourcemanager.webapp.rest-csrf.enabled, true",
        "hadoop.http.filter.initializers, 'org.apache.hadoop.security.AuthenticationFilterInitializer,\n"
                + "  org.apache.hadoop.security.HttpCrossOriginFilterInitializer'"
    })
    void whatGrantsNothingIsNotRefused(String key, String value) throws IOException {
        assertThatCode(load(key, value)::requireSupported).doesNotThrowAnyException();
    }

    @Test
    void anAccessListForTheRootZnodeGetsAWarningSinceTheStoreIsSealed() throws IOException {
        String key = "yarn.resourcemanager.zk-state-store.root-node.acl";
        Configuration configuration = load(
                "yarn.resourcemanager.ha.enabled",
                "true",
                "yarn.resourcemanager.ha.rm-ids",
                "a,b",
                "yarn.resourcemanager.hostname.a",
                "127.0.0.1",
                "yarn.resourcemanager.hostname.b",
                "127.0.0.2",
                key,
                "sasl:yarn:rwcda");

        configuration.requireSupported();
        assertThat(configuration.warnings()).singleElement().asString().contains(key, "hadoop.zk.acl");
    }

    @Test
    void onlyANodeCannotGoByAnIpv6Address() throws IOException {
        Configuration manager = load("yarn.resourcemanager.hostname", "::1");
        manager.requireSupported();
        assertThat(Links.authority(manager.address(Endpoint.CLIENT))).isEqualTo("[::1]:8032");
        assertThat(manager.warnings()).isEmpty();

        assertThatThrownBy(load("yarn.nodemanager.bind-host", "::1")::requireSupported)
                .hasMessageContainingAll("::1", "yarn.nodemanager.hostname");
    }

    @ParameterizedTest
    @CsvSource({"hadoop.security.authentication, ldap", "yarn.http.policy, HTTPS"})
    void anUnknownKindOfProtectionIsAFault(String key, String value) {
        assertThatThrownBy(() -> load(key, value)).hasMessageContainingAll(key, "is not supported");
    }

    @ParameterizedTest
    @CsvSource({
        "simple, '', false, true",
        "simple, true, true, false",
        "kerberos, '', true, false",
        "kerberos, false, false, false"
    })
    void kerberosTurnsAccessListsOnAndEitherLeavesNoAdministratorUnnamed(
            String authentication, String lists, boolean applies, boolean allAdminister) throws IOException {
        Configuration configuration = load("hadoop.security.authentication", authentication, "yarn.acl.enable", lists);

        assertThat(configuration.protection().appliesAcls()).isEqualTo(applies);
        assertThat(Protection.administrators(configuration.settings()))
                .isEqualTo(allAdminister ? AccessList.EVERYONE : AccessList.NOBODY);
    }

    @Test
    void accessListsThatHoldNobodyBackGetAWarningAndPreemptionNone() throws IOException {
        assertThat(load(
                                "yarn.acl.enable",
                                "true",
                                "yarn.admin.acl",
                                "*",
                                "yarn.resourcemanager.scheduler.monitor.enable",
                                "true")
                        .warnings())
                .singleElement()
                .asString()
                .contains("yarn.admin.acl");
    }

    @ParameterizedTest
    @CsvSource({
        "simple, 0.0.0.0, true",
        "simple, 127.example.com, true",
        "simple, 127.0.0.2, false",
        "simple, localhost, false",
        "Kerberos, 0.0.0.0, false"
    })
    void simpleAuthenticationOffLoopbackGetsALoudWarning(String authentication, String host, boolean isWarned)
            throws IOException {
        assertThat(load("hadoop.security.authentication", authentication, "yarn.resourcemanager.bind-host", host)
                        .warnings()
                        .stream()
                        .anyMatch(warning -> warning.contains("OPEN TO THE NETWORK")))
                .isEqualTo(isWarned);
    }

    @Test
    void underTlsTheWebServersHaveHadoopsOtherAddresses() throws IOException {
        Configuration configuration = load(
                "yarn.http.policy",
                "HTTPS_ONLY",
                "yarn.nodemanager.webapp.https.address",
                "localhost:9",
                "yarn.resourcemanager.webapp.address",
                "localhost:7");
        assertThat(configuration.address(Endpoint.WEB).getPort()).isEqualTo(8090);
        assertThat(configuration.address(Endpoint.NODE_WEB).getPort()).isEqualTo(9);
    }

    @Test
    void aHarmlessMissingFeatureIsAWarning() throws IOException {
        Configuration configuration =
                load("yarn.federation.enabled", "true", "hadoop.security.authentication", " Simple ");
        configuration.requireSupported();
        assertThat(configuration.warnings()).singleElement().asString().contains("federation.enabled: not supported");
    }

    @ParameterizedTest
    @CsvSource({
        "yarn.nodemanager.log.retain-second, did you mean yarn.nodemanager.log.retain-seconds?",
        "yarn.resourcemanager.vendor.feature, has such a setting",
        "yarn.acl.enabled, did you mean yarn.acl.enable?",
        "bobbin.state_dir, did you mean bobbin.state-dir?",
        "yarn.nodemanager.numa-awareness.enabled, containers are not bound to NUMA nodes"
    })
    void aSettingThatNothingReadsIsAWarning(String key, String warning) throws IOException {
        assertThat(load(key, "true").warnings())
                .singleElement()
                .asString()
                .contains(key)
                .endsWith(warning);
    }

    @ParameterizedTest
    @CsvSource({
        "yarn.app.mapreduce.am.resource.mb, 1024",
        "bobbin.plugin.lottery.seed, 1",
        "yarn.router.bind-host, 0.0.0.0",
        "yarn.nodemanager.numa-awareness.enabled, FALSE",
        "yarn.nodemanager.numa-awareness.read-topology, true"
    })
    void theSettingsOfOthersAndThoseThatAskForNothingAreNoWarning(String key, String value) throws IOException {
        assertThat(load(key, value).warnings()).isEmpty();
    }

    @Test
    void hadoopsOddValuesGetStandInsAndWarnings() throws IOException {
        String threads = "yarn.nodemanager.delete.thread-count";
        String kept = "yarn.resourcemanager.max-completed-applications";
        String wait = "yarn.nodemanager.process-kill-wait.ms";
        Configuration configuration = load("yarn.acl.enable", "0", threads, "5000", kept, "-1", wait, "0");
        List<String> heard = new ArrayList<>();
        configuration.reportWarnings(heard::add);
        Settings settings = configuration.settings();

        assertThat(configuration.protection().appliesAcls()).isFalse();
        assertThat(settings.integer(threads, 4, 1, 1024)).isEqualTo(1024);
        assertThat(settings.integer(kept, 1000, 0, 5000)).isZero();
        assertThat(settings.millis(wait, Duration.ofSeconds(5))).hasSeconds(5);
        assertThat(settings.millis(wait, Duration.ofSeconds(5))).hasSeconds(5);
        assertThat(heard)
                .map(warning -> warning.substring(warning.lastIndexOf(": ") + 2))
                .containsExactly(
                        "'0' is neither true nor false, so it counts as false",
                        "5000 must be at most 1024, so it counts as 1024",
                        "-1 must be at least 0, so it counts as 0",
                        "0 must be at least 1, so it counts as 5000");
    }

    @ParameterizedTest
    @CsvSource({"bobbin.policy.hang-ms", "yarn.resourcemanager.am.max-attempts", "com.acme.plugin.size"})
    void otherOddValuesAreFaults(String key) throws IOException {
        Settings settings = load(key, "0").settings();
        assertThatThrownBy(() -> settings.integer(key, 2, 1, 5)).hasMessageEndingWith(key + ": 0 must be at least 1");
    }

    @Test
    void aTimeMayHaveAUnit() throws IOException {
        String key = "yarn.am.liveness-monitor.expiry-interval-ms";
        assertThat(load(key, "15m").settings().millis(key, Duration.ZERO)).hasMinutes(15);
    }
}
