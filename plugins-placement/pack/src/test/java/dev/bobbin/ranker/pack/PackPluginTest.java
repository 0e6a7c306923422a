package dev.bobbin.ranker.pack;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PackPluginTest {
    @Test
    void fillsOneNodeBeforeTheNext(@TempDir Path conf) {
        TestCluster cluster = TestCluster.in(conf).use(new PackPlugin());
        cluster.addNodes(3, Resources.of(2048, 2));

        TestApplication application = cluster.submit("a", "default").ask(Resources.of(1024, 1), 4);
        cluster.settle();

        assertThat(application.containers())
                .map(grant -> grant.node().host())
                .containsExactly("host1", "host1", "host2", "host2");
    }
}
