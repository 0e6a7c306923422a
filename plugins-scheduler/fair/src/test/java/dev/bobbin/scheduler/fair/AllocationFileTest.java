package dev.bobbin.scheduler.fair;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.bobbin.api.queue.QueuePlan;
import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.config.Configuration;
import dev.bobbin.kernel.protocol.QueueReport;
import dev.bobbin.testkit.TestCluster;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AllocationFileTest extends FairFixture {
    private List<String> faults(String allocations) {
        return catchThrowableOfType(ConfigurationException.class, () -> cluster(allocations))
                .faults();
    }

    @Test
    void aMissingFileGivesOneQueueAndHadoopsDefaults() {
        write("yarn-site.xml", "<property name='yarn.scheduler.increment-allocation-mb' value='256'/>");
        QueuePlan plan = new FairPlugin()
                .create(Configuration.load(directory).pluginContext(warning -> {}))
                .queuePlan()
                .orElseThrow();
        assertThat(plan.root().children())
                .filteredOn(QueueSpec::isLeaf)
                .map(QueueSpec::path)
                .containsExactly("root.default");
        assertThat(plan.step()).isEqualTo(Resources.of(256, 1));
        assertThat(plan.calculator()).contains("org.apache.hadoop.yarn.util.resource.DominantResourceCalculator");
    }

    @Test
    void guaranteesAreSteadyFairShares() {
        TestCluster cluster = cluster("""
                <queue name="root">
                  <queue name="floor"><minResources>40960 mb, 40 vcores</minResources></queue>
                  <queue name="capped"><weight>9</weight><maxResources>15%</maxResources></queue>
                  <queue name="idle"><weight>0</weight></queue>
                  <pool name="light"/>
                  <queue name="heavy"><weight>2</weight><queue name="x"/><queue name="y" type="parent"/></queue>
                </queue>""");
        assertThat(Stream.of("floor", "capped", "idle", "light", "heavy", "heavy.x"))
                .map(name -> cluster.queue("root." + name).entitlement().guarantee())
                .containsExactly(
                        gigabytes(40, 40),
                        gigabytes(15, 15),
                        Resources.NONE,
                        gigabytes(15, 15),
                        gigabytes(30, 30),
                        gigabytes(15, 15));
        assertThat(cluster.queue("root.heavy.y").isLeaf()).isFalse();
        assertThat(cluster.warnings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "500 mb, 2 vcores | 500 | 2 | 0",
                "500mb 2vcores | 500 | 2 | 0",
                "2 vcores,500.7 MB | 500 | 2 | 0",
                "500\u00a0mb,\u00a02\u00a0vcores | 500 | 2 | 0",
                "12.5% memory, 20% cpu | 250 | 20 | 0",
                "50 % | 1000 | 50 | 5",
                "vcores=50% | 2000 | 50 | 10",
                "vcores = 5, yarn.io/gpu = 2 | 2000 | 5 | 2"
            })
    void readsEachFormOfABound(String text, long memory, long vcores, long gpus) {
        site.put("yarn.resource-types", "yarn.io/gpu");
        TestCluster cluster = cluster(
                "<queue name='a'><maxResources>\n" + text + "\n</maxResources></queue>", Resources.of(2000, 100, 10));
        assertThat(cluster.queue("root.a").entitlement().maximum())
                .isEqualTo(Resources.of(memory, vcores, gpus, 1000 * gpus));
    }

    @Test
    void undeclaredQueuesTakeTheirParentsOrTheFilesMaximum() {
        TestCluster cluster = cluster("""
                <queueMaxResourcesDefault>50%</queueMaxResourcesDefault>
                <queue name="users" type="parent"><maxChildResources>10%</maxChildResources></queue>""");
        cluster.submit("ann", "users.ann");
        cluster.submit("bob", "default");
        cluster.settle();
        assertThat(cluster.queue("root.users.ann").entitlement().maximum()).isEqualTo(gigabytes(10, 10));
        assertThat(cluster.queue("root.bob").entitlement().maximum()).isEqualTo(gigabytes(50, 50));
    }

    @Test
    void acceptsHeartbeatSettingsSilently() {
        site.put("yarn.scheduler.fair.assignmultiple", "true");
        site.put("yarn.scheduler.fair.max.assign", "4");
        assertThat(cluster("").warnings()).isEmpty();
    }

    @Test
    void includesLocalFiles() {
        write("team.xml", "<queue name='team'>\n\n<wieght>2</wieght></queue>");
        TestCluster cluster = cluster(
                "<xi:include href='team.xml'/><xi:include href='gone.xml'><xi:fallback><queue name='spare'/></xi:fallback></xi:include>");
        assertThat(cluster.queue("root").children()).map(QueueReport::path).containsExactly("root.team", "root.spare");
        assertThat(cluster.warnings())
                .containsExactly(
                        "fair-scheduler.xml:2: root.team.wieght: ignored: there is no such setting here; did you mean weight?");
    }

    @Test
    void reportsEveryFaultAtOnce() {
        site.put("yarn.scheduler.fair.waitTimeBeforeKill", "soon");
        assertThat(faults("<queue name='a'>\n<weight>two</weight></queue>\n<queue name='b.c'/>"))
                .containsExactlyInAnyOrder(
                        "yarn-site.xml:3: yarn.scheduler.fair.waitTimeBeforeKill: 'soon' is not a valid number",
                        "fair-scheduler.xml:3: root.a.weight: 'two' is not a valid number",
                        "fair-scheduler.xml:4: the queue name b.c has a dot; nest queue elements instead");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "<queue name='a'> | malformed XML",
                "<queue/> | needs a name",
                "<user/> | needs a name",
                "<queue name='a'><maxContainerAllocation>50%</maxContainerAllocation></queue> | not percentages",
                "<queue name='root'/><queue name='a'/> | must be inside it",
                "<queue name='a'><weight/></queue> | has no value",
                "<queue name='a'><maxResources>-500 mb, 2 vcores</maxResources></queue> | is not like",
                "<queue name='a'><maxResources>500 mb</maxResources></queue> | is not like",
                "<queue name='a'><maxResources>vcores=5, memory-mb=50%</maxResources></queue> | cannot be mixed",
                "<queue name='a'><minResources>disk=1</minResources></queue> | not a resource type",
                "<queue name='a' type='parent'><schedulingMode>FIFO</schedulingMode></queue> | only be set on a leaf",
                "<xi:include href='gone.xml'/> | gone.xml",
                "<xi:include href='fair-scheduler.xml'/> | Recursive include",
                "<xi:include href='unknown://127.0.0.1/a.xml'/> | only local files"
            })
    void refuses(String allocations, String cause) {
        assertThat(faults(allocations))
                .singleElement()
                .asString()
                .startsWith("fair-scheduler.xml:2: ")
                .contains(cause);
    }

    @Test
    void refusesADocumentTypeSinceItCouldNameOtherFiles() {
        write("own.xml", "<!DOCTYPE allocations [<!ENTITY a 'b'>]><allocations/>");
        site.put(
                "yarn.scheduler.fair.allocation.file",
                directory.resolve("own.xml").toUri().toString());
        assertThat(faults(""))
                .singleElement()
                .asString()
                .startsWith("own.xml:1: ")
                .contains("DOCTYPE");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "<queuePlacementPolicy><rule name='user' crate='false'/></queuePlacementPolicy> | did you mean create?",
                "<user name='ann'><maxRunningApp>1</maxRunningApp></user> | did you mean maxRunningApps?",
                "<queue name='a'><reservation/><aclListReservations>*</aclListReservations></queue> | reservation: not supported",
                "<userMaxAppsDefault>-1</userMaxAppsDefault> | leave the element out",
                "<queue name='a'><allowPreemptionFrom>no</allowPreemptionFrom></queue> | neither true nor false",
                "<queue name='a'><maxResources>10,000 mb, 2 vcores</maxResources></queue> | counts as 000 mb, 2 vcores",
                "<queue name='a'><maxAMShare>-0.5</maxAMShare></queue> | -1 for no limit",
                "<queue name='a'><maxResources>4096 mb，4 vcores</maxResources></queue> | counts as 4096 mb, 4 vcores",
                "<queue name='a'><maxResources>4VCORES;4096MB</maxResources></queue> | counts as 4096mb, 4vcores",
                "<queue name='a'><minResources>5% memory, 6% cpu, 7% gpu</minResources></queue> | counts as 5% memory, 6% cpu",
                "<queue name='a'><weight>-1</weight></queue> | counts as 0",
                "<queuePlacementPolicy><rule name='user' create='no'/><rule name='reject'/></queuePlacementPolicy> | counts as false",
                "<queue name='a' typ='parent'/> | did you mean type?",
                "<queue name='a' type='parent'><maxAMShare>1</maxAMShare></queue> | leaf queues only",
                "<queue name='a'><minResources>vcores=9</minResources><maxResources>vcores=1</maxResources></queue> | raises it"
            })
    void warns(String allocations, String cause) {
        assertThat(cluster(allocations).warnings())
                .singleElement()
                .asString()
                .startsWith("fair-scheduler.xml:2: ")
                .contains(cause);
    }

    @ParameterizedTest
    @CsvSource({
        "preemption, true, until the allocation file sets a timeout",
        "reservable-nodes, 0.1, not supported",
        "user-as-default-queu, false, did you mean yarn.scheduler.fair.user-as-default-queue?",
        "locality.threshold.node, 0.5, locality.threshold.rack",
        "allocation.file, gone.xml, does not exist"
    })
    void warnsOfSiteSettings(String name, String value, String cause) {
        site.put("yarn.scheduler.fair." + name, value);
        assertThat(cluster("").warnings())
                .singleElement()
                .asString()
                .startsWith("yarn-site.xml:3: ")
                .contains(cause);
    }
}
