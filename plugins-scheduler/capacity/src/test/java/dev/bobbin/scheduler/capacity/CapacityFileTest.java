package dev.bobbin.scheduler.capacity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.bobbin.api.queue.QueuePlan;
import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.view.Entitlement;
import dev.bobbin.config.Configuration;
import dev.bobbin.testkit.TestCluster;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CapacityFileTest extends CapacityFixture {
    private List<String> faults(String... properties) {
        return catchThrowableOfType(ConfigurationException.class, () -> withoutNodes(properties))
                .faults();
    }

    private QueuePlan plan() {
        return new CapacityPlugin()
                .create(Configuration.load(directory).pluginContext(warning -> {}))
                .queuePlan()
                .orElseThrow();
    }

    private static Resources guarantee(TestCluster cluster, String path) {
        return cluster.queue(path).entitlement().guarantee();
    }

    @Test
    void aMissingFileGivesOneQueueAndHadoopsDefaults() {
        QueuePlan plan = plan();
        assertThat(plan.root().children()).map(QueueSpec::path).containsExactly("root.default");
        assertThat(plan.calculator()).contains("org.apache.hadoop.yarn.util.resource.DefaultResourceCalculator");
        assertThat(plan.step()).isEqualTo(TASK);
        assertThat(guarantee(cluster(), "root.default")).isEqualTo(gigabytes(100, 100));
    }

    @Test
    void percentagesAndWeightsAreOfTheParent() {
        TestCluster cluster = cluster(
                "root.queues=a,\n b",
                "root.a.capacity=40",
                "root.a.maximum-capacity=80",
                "root.b.capacity= 60.0 ",
                "root.b.maximum-capacity=-1",
                "root.a.queues=x,y",
                "root.a.x.capacity=3w",
                "root.a.y.capacity=1w",
                "root.a.y.maximum-capacity=50");
        assertThat(cluster.queue("root.a.y").entitlement())
                .isEqualTo(new Entitlement(gigabytes(10, 10), gigabytes(40, 40), 0.25));
        assertThat(cluster.queue("root.b").entitlement())
                .isEqualTo(new Entitlement(gigabytes(60, 60), gigabytes(100, 100), 0.6));
        assertThat(cluster.warnings()).isEmpty();
    }

    @Test
    void absoluteCapacitiesFollowTheClusterAsItGrows() {
        TestCluster cluster = withoutNodes(
                "root.queues=a,b",
                "root.a.capacity=[memory=30Gi, vcores=6]",
                "root.b.capacity=[memory=10240,vcores=2]",
                "root.b.maximum-capacity=[memory=20Gi]");
        cluster.addNode(gigabytes(20, 4));
        assertThat(guarantee(cluster.settle(), "root.a")).isEqualTo(gigabytes(15, 3));
        cluster.addNode(gigabytes(80, 20));
        assertThat(guarantee(cluster.settle(), "root.a")).isEqualTo(gigabytes(30, 6));
        assertThat(cluster.queue("root.b").entitlement().maximum()).isEqualTo(gigabytes(20, 24));
    }

    @Test
    void mixedFormsAreServedAmountsThenPercentagesThenWeights() {
        TestCluster cluster = cluster(
                "legacy-queue-mode.enabled=false",
                "root.queues=a,b,c",
                "root.a.capacity=[memory=20Gi,vcores=10%]",
                "root.b.capacity=25",
                "root.c.capacity=1w");
        assertThat(guarantee(cluster, "root.b")).isEqualTo(gigabytes(20, 25));
        assertThat(guarantee(cluster, "root.c")).isEqualTo(gigabytes(60, 65));
    }

    @Test
    void thirdsAreCloseEnoughAndAnEmptyParentMayHaveEmptyChildren() {
        assertThat(cluster(
                                "root.queues=a,b,c,d",
                                "root.a.capacity=33.33",
                                "root.b.capacity=33.33",
                                "root.c.capacity=33.33",
                                "root.d.queues=x")
                        .queue("root.a")
                        .entitlement()
                        .guarantee()
                        .memory())
                .isEqualTo(34_129);
    }

    @Test
    void theLargestContainerIsInheritedAndInBinaryUnits() {
        write("root.maximum-allocation=memory-mb=4G", "root.default.maximum-allocation-vcores=2");
        assertThat(plan().root().children().get(0).maximumAllocation()).contains(gigabytes(4, 2));
    }

    @Test
    void reportsEveryFaultAtOnce() {
        assertThat(faults("root.queues=a,b", "root.a.capacity=60", "root.b.capacity=60", "root.b.state=PAUSED"))
                .containsExactly(
                        "capacity-scheduler.xml:15: yarn.scheduler.capacity.root.queues: the capacities of root.a (60), root.b (60) add up to 120, not 100",
                        "capacity-scheduler.xml:11: yarn.scheduler.capacity.root.b.state: 'PAUSED' is neither RUNNING nor STOPPED");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "root.queues=a | root.a (unset) add up to 0",
                "root.queues=a,b; root.a.capacity=50; root.b.capacity=1w | mix percentages",
                "root.queues=a,a; root.a.capacity=100 | listed twice",
                "root.queues=a b | separate names with commas",
                "root.default.capacity=62,5 | not a capacity",
                "root.default.capacity=101 | more than 100",
                "root.default.capacity=[disk=1] | 'disk' is not in yarn.resource-types",
                "root.default.capacity=[memory=1024]; root.default.queues=x; root.default.x.capacity=[memory=2048] | parent has 1024",
                "root.default.maximum-capacity=2w | cannot be a weight",
                "root.default.maximum-allocation-mb=9000 | cluster's maximum",
                "queue-mappings=u:ann:nowhere | 'nowhere' is not one leaf",
                "queue-mappings=u:%user:default.%user | 'default' is not one parent",
                "queue-mappings=u:%user:%usr | '%usr' is none of %user",
                "queue-mappings=u:ann:default u:bob:default | commas between mappings",
                "mapping-rule-format=json; mapping-rule-json={rules: []} | malformed at line 1 column 3",
                "mapping-rule-format=json; mapping-rule-json=[] | must be of the form",
                "mapping-rule-format=json; mapping-rule-json={\"rules\": [{\"polcy\": 1}]} | rule 1: there is no field polcy; did you mean policy?",
                "mapping-rule-format=json; mapping-rule-json-file=lost.json | there is no file lost.json",
                "root.maximum-application-lifetime=5; root.default.default-application-lifetime=6 | exceeds",
                "root.default.user-settings.ann.weight=2 | more than 100",
                "root.default.accessible-node-labels=a; root.default.default-node-label-expression=b | is not among",
                "root.default.accessible-node-labels.ssd.capacity=50 | for the label ssd",
                "root.default.auto-queue-creation-v2.enabled=true; root.default.auto-queue-creation-v2.template.state=on | neither RUNNING",
                "root.default.acl_application_max_priority=[user=ann] | lacks max_priority",
                "root.default.acl_application_max_priority=[users=ann max_priority=1] | 'users=ann' sets none of",
                "root.default.ordering-policy=drf | neither fifo nor fair",
                "maximum-am-resource-percent=10% | not a valid number"
            })
    void refuses(String properties, String cause) {
        assertThat(faults(properties.split("; ")))
                .singleElement()
                .asString()
                .startsWith("capacity-scheduler.xml:")
                .contains(cause);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "root.default.maximum-capacty=50 | did you mean maximum-capacity?",
                "root.defualt.maximum-capacity=50 | lists the queue root.defualt; did you mean root.default?",
                "resource-calculater=dominant | did you mean resource-calculator?",
                "root.user-limit-factor=2 | leaf queues only",
                "root.default.acl_application_max_priority=ann | limits nobody",
                "root.default.priority=2 | not supported",
                "root.accessible-node-labels.gpu.maximum-am-resource-percent=1 | leaf queues only",
                "mapping-rule-json={} | mapping-rule-format is legacy",
                "mapping-rule-format=json | there are no rules",
                "root.auto-queue-creation-v2.template.capacity=1w | is creation enabled here?",
                "root.default.leaf-queue-template.capacty=1 | did you mean capacity?",
                "root.default.max-paralel-apps=1 | did you mean max-parallel-apps?",
                "root.default.maximum-capacity=50 | lowers it",
                "root.default.minimum-user-limit-percent=150 | counts as 100.0",
                "root.default.user-limit-factor=-2 | counts as 1.0",
                "root.default.max-parallel-apps=-5 | counts as -1",
                "root.default.disable_preemption=1 | counts as false",
                "root.capacity=50 | whole cluster",
                "maximum-am-resource-percent=10 | this is a fraction"
            })
    void warns(String property, String cause) {
        assertThat(withoutNodes(property).warnings())
                .singleElement()
                .asString()
                .startsWith("capacity-scheduler.xml:3: ")
                .contains(cause);
    }

    @Test
    void saysNothingOfSettingsThatAskForNothing() {
        assertThat(withoutNodes(
                                "root.capacity=100",
                                "schedule-asynchronously.enable=true",
                                "per-node-heartbeat.maximum-offswitch-assignments=1",
                                "workflow-priority-mappings=",
                                "root.acl_administer_queue=*",
                                "queue-mappings-override.enable=false",
                                "root.default.maximum-application-lifetime=-1")
                        .warnings())
                .isEmpty();
    }
}
