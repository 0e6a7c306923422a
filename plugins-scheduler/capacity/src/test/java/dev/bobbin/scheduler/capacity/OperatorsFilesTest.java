package dev.bobbin.scheduler.capacity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.calculator.dominant.DominantPlugin;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.kernel.protocol.QueueReport;
import dev.bobbin.testkit.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Configuration files as operators keep them, and get them wrong. */
class OperatorsFilesTest extends CapacityFixture {
    private TestCluster start() {
        return TestCluster.in(directory).use(new CapacityPlugin(), new DominantPlugin());
    }

    @Test
    void siblingsOfSixtyAndSixtyAreRefusedAndTheRunningQueuesStay() {
        write("root.queues=a,b", "root.a.capacity=60", "root.b.capacity=40");
        TestCluster running = start();
        running.addNode(gigabytes(10, 10));
        QueueReport before = running.queue("root");
        write("root.queues=a,b", "root.a.capacity=60", "root.b.capacity=60");

        for (Runnable attempt : List.<Runnable>of(this::start, () -> running.use(new CapacityPlugin()))) {
            assertThatThrownBy(attempt::run)
                    .isInstanceOf(ConfigurationException.class)
                    .hasMessageContainingAll("capacity-scheduler.xml", "root.a", "root.b", "120");
        }
        assertThat(running.queue("root")).isEqualTo(before);
    }

    @Test
    void aMisspeltPropertyGetsASuggestion() {
        write("root.queues=a", "root.a.capacity=100", "root.a.maximum-capacty=50");

        assertThat(start().warnings())
                .singleElement()
                .asString()
                .contains("capacity-scheduler.xml", "maximum-capacty", "did you mean maximum-capacity");
    }

    @Test
    void absoluteCapacitiesFollowTheClusterAsItsNodesComeBack() {
        write("root.queues=a,b", "root.a.capacity=[memory=12288,vcores=12]", "root.b.capacity=[memory=4096,vcores=4]");
        TestCluster cluster = start();
        List<Resources> guarantees = new ArrayList<>();

        for (int nodes = 0; nodes <= 3; nodes++) {
            guarantees.add(cluster.queue("root.a").entitlement().guarantee());
            cluster.addNode(gigabytes(8, 8));
        }

        assertThat(guarantees).containsExactly(Resources.NONE, gigabytes(6, 6), gigabytes(12, 12), gigabytes(12, 12));
    }

    @Test
    void oneHostNameVariablesAndIncludesAreEnough() throws IOException {
        Files.writeString(directory.resolve("yarn-site.xml"), """
                <configuration xmlns:xi="http://www.w3.org/2001/XInclude">
                  <xi:include href="site.xml"/>
                  <property><name>yarn.resourcemanager.hostname</name><value>rm.${domain}</value></property>
                </configuration>
                """);
        Files.writeString(directory.resolve("site.xml"), """
                <configuration>
                  <property><name>domain</name><value>example.com</value></property>
                  <property><name>share.of.a</name><value>30</value></property>
                </configuration>
                """);
        write("root.queues=a,b", "root.a.capacity=${share.of.a}", "root.b.capacity=70");
        TestCluster cluster = TestCluster.in(directory).use(new CapacityPlugin());
        cluster.addNode(gigabytes(10, 10));

        assertThat(Stream.of(Endpoint.CLIENT, Endpoint.MASTER, Endpoint.TRACKER, Endpoint.ADMIN, Endpoint.WEB)
                        .map(Configuration.load(directory)::address))
                .map(address -> address.getHostString() + ":" + address.getPort())
                .containsExactly(
                        "rm.example.com:8032",
                        "rm.example.com:8030",
                        "rm.example.com:8031",
                        "rm.example.com:8033",
                        "rm.example.com:8088");
        assertThat(cluster.queue("root.a").entitlement().guarantee()).isEqualTo(gigabytes(3, 3));
    }
}
