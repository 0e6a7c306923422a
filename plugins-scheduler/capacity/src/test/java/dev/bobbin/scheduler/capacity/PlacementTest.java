package dev.bobbin.scheduler.capacity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.queue.User;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.Entitlement;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlacementTest extends CapacityFixture {
    private static final String V2 = "auto-queue-creation-v2.";
    private static final String[] TREE = {
        "root.queues=default,ml,teams,users",
        "root.default.capacity=1w",
        "root.ml.capacity=1w",
        "root.teams.capacity=1w",
        "root.teams.queues=ops",
        "root.teams.ops.capacity=100",
        "root.users.capacity=2w",
        "root.users." + V2 + "enabled=true"
    };

    private static ApplicationReport submit(TestCluster cluster, User user, String queue) {
        return cluster.submit(user, queue, List.of(), Submission.Retries.DEFAULT)
                .report();
    }

    /** The queue that takes the application of a.n, who is in staff, wheel and ops; or else the diagnostics. */
    private static String outcome(TestCluster cluster, String queue) {
        assertThat(cluster.warnings()).isEmpty();
        ApplicationReport report = submit(cluster, user("a.n", "staff", "wheel", "ops"), queue);
        return report.state().isFinal() ? report.diagnostics() : "in " + report.queue();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "u:bob:ops, u:a.n:ml, u:%user:ops | default | root.ml",
                "g:wheel:teams.ops | default | root.teams.ops",
                "u:%user:%secondary_group | default | root.teams.ops",
                "u:%user:teams.%secondary_group | default | root.teams.ops",
                "u:%user:users.%user | default | root.users.a_dot_n",
                "u:%user:root.users.%primary_group.%user | default | root.users.staff.a_dot_n",
                "u:%user:%user, u:%user:ml | default | root.default",
                "u:%user:ml | ops | root.teams.ops",
                "u:bob:ml | root.users.x.y | root.users.x.y"
            })
    void theFirstMatchingMappingPlacesWhatNamesNoQueue(String mappings, String named, String path) {
        assertThat(outcome(cluster(with(TREE, "queue-mappings=" + mappings)), named))
                .isEqualTo("in " + path);
    }

    @Test
    void mappingsMayOverrideAndGoByTheApplicationsName() {
        site.put("yarn.scheduler.queue-placement-rules.app-name", "other:ml,%application:users.%application");
        assertThat(outcome(cluster(with(TREE, "queue-mappings-override.enable=true")), "ops"))
                .isEqualTo("in root.users.test");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "'policy': 'user', 'parentQueue': 'root.users' | in root.users.a_dot_n",
                "'policy': 'user', 'parentQueue': 'users', 'create': false | in root.ml",
                "'policy': 'primaryGroupUser', 'parentQueue': 'users' | in root.users.staff.a_dot_n",
                "'policy': 'secondaryGroup' | in root.teams.ops",
                "'policy': 'applicationName', 'parentQueue': 'users' | in root.users.test",
                "'policy': 'specified' | in root.ml",
                "'policy': 'custom', 'customPlacement': 'users.%user.jobs' | in root.users.a_dot_n.jobs",
                "'policy': 'primaryGroup', 'fallbackResult': 'placeDefault' | in root.ml",
                "'policy': 'primaryGroup', 'fallbackResult': 'reject' | leads to 'staff', which is not a leaf queue that exists or may be created.",
                "'policy': 'reject' | rule 2 of yarn.scheduler.capacity.mapping-rule-json-file rejects it."
            })
    void jsonRulesPlaceSkipOrReject(String fields, String outcome) throws IOException {
        String rules = """
                {'rules': [{'type': 'group', 'matches': 'ops', 'policy': 'setDefaultQueue', 'value': 'root.ml'},
                           {'type': 'user', 'matches': '*', FIELDS},
                           {'type': 'application', 'matches': 'test', 'policy': 'defaultQueue'}]}""";
        // With a byte order mark, as Windows saves it.
        Files.writeString(
                directory.resolve("rules.json"),
                "\uFEFF" + rules.replace("FIELDS", fields).replace('\'', '"'));
        TestCluster cluster = cluster(with(TREE, "mapping-rule-format=json", "mapping-rule-json-file=rules.json"));
        assertThat(outcome(cluster, "default")).endsWith(outcome);
    }

    @ParameterizedTest
    @ValueSource(strings = {"root.users.a.b.c", "root.teams.new", "root.users.", "root.ml.x", "new"})
    void queuesAreCreatedOnlyWhereAndAsDeepAsAllowed(String queue) {
        assertThat(outcome(cluster(TREE), queue)).contains("unknown queue");
    }

    @Test
    void createdQueuesTakeTheirOwnSettingsThenTheClosestTemplate() {
        TestCluster cluster = cluster(with(
                TREE,
                "root.*." + V2 + "template.maximum-capacity=90",
                "root.users." + V2 + "template.capacity=2w",
                "root.users." + V2 + "leaf-template.capacity=3w",
                "root.users.*." + V2 + "leaf-template.maximum-capacity=50",
                "root.users.vip.capacity=5w"));
        Stream.of("ann", "vip", "team.x").forEach(name -> cluster.submit("ann", "root.users." + name));
        cluster.settle();
        assertThat(Stream.of("ann", "vip", "team.x"))
                .map(name -> cluster.queue("root.users." + name).entitlement())
                .containsExactly(
                        new Entitlement(gigabytes(12, 12), gigabytes(90, 90), 0.3),
                        new Entitlement(gigabytes(20, 20), gigabytes(90, 90), 0.5),
                        new Entitlement(gigabytes(8, 8), gigabytes(45, 45), 1));
        assertThat(cluster.warnings()).isEmpty();
    }

    @Test
    void aCreatedLeafHasNoUserLimitOutlastsARefreshAndNamesItsTemplate() {
        TestCluster cluster = cluster(with(TREE, "root.users." + V2 + "template.maximum-capacity=90"));
        TestApplication application = cluster.submit("ann", "root.users.ann").ask(TASK, 200);
        cluster.use(new CapacityPlugin()).settle();
        assertThat(application.containers()).hasSize(90);
        assertThat(application.report().diagnostics()).contains("root.users." + V2 + "template.maximum-capacity");
    }

    @Test
    void aCreatedParentPassesOnItsAccessList() {
        site.put("yarn.acl.enable", "true");
        TestCluster cluster = cluster(with(
                TREE,
                "root.acl_submit_applications= ",
                "root.acl_administer_queue= ",
                "root.users." + V2 + "parent-template.acl_submit_applications=ann"));
        assertThat(submit(cluster, user("ann"), "root.users.x.y").queue()).isEqualTo("root.users.x.y");
        assertThatThrownBy(() -> cluster.submit("ann", "root.users.z")).hasMessageContaining("permission");
    }

    @Test
    void aCreatedNamesakeDoesNotSpoilAMapping() {
        TestCluster cluster = cluster(with(TREE, "queue-mappings=u:%user:ml"));
        assertThat(outcome(cluster, "users.ml")).isEqualTo("in root.users.ml");
        assertThat(outcome(cluster, "default")).isEqualTo("in root.ml");
    }

    @Test
    void aParentHasOnlySoManyQueues() {
        TestCluster cluster = cluster(with(TREE, "root.users." + V2 + "max-queues=1"));
        assertThat(outcome(cluster, "users.x")).isEqualTo("in root.users.x");
        assertThat(outcome(cluster, "users.x")).isEqualTo("in root.users.x");
        assertThat(outcome(cluster, "users.y.z")).contains("root.users." + V2 + "max-queues");
    }

    @Test
    void aManagedParentGuaranteesItsChildrenInTurn() {
        TestCluster cluster = cluster(
                "root.queues=users",
                "root.users.capacity=100",
                "root.users.auto-create-child-queue.enabled=true",
                "root.users.leaf-queue-template.capacity=40",
                "queue-mappings=u:%user:users.%user");
        List<TestApplication> applications = Stream.of("a", "b", "c")
                .map(user -> cluster.submit(user, "default"))
                .toList();
        assertThat(cluster.settle().queue("root.users.b").entitlement().guarantee())
                .isEqualTo(gigabytes(40, 40));
        assertThat(cluster.queue("root.users.c").entitlement().guarantee()).isEqualTo(Resources.NONE);
        applications.get(0).finish();
        assertThat(cluster.settle().queue("root.users.c").entitlement().guarantee())
                .isEqualTo(gigabytes(40, 40));
        assertThat(cluster.warnings()).isEmpty();
    }
}
