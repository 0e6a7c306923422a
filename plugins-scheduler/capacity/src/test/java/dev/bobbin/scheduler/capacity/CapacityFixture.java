package dev.bobbin.scheduler.capacity;

import dev.bobbin.api.queue.User;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.calculator.memory.MemoryPlugin;
import dev.bobbin.config.SiteFiles;
import dev.bobbin.testkit.TestCluster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** Starts clusters from properties written as {@code name=value}, without the scheduler's prefix. */
abstract class CapacityFixture {
    static final Resources TASK = gigabytes(1, 1);

    @TempDir
    Path directory;

    /** The properties of {@code yarn-site.xml}. */
    final Map<String, String> site = new HashMap<>();

    static User user(String name, String... groups) {
        return new User(name, List.of(groups));
    }

    static String[] with(String[] properties, String... more) {
        return Stream.concat(Stream.of(properties), Stream.of(more)).toArray(String[]::new);
    }

    static Resources gigabytes(long memory, long vcores) {
        return Resources.of(memory * 1024, vcores);
    }

    void write(String... properties) {
        try {
            SiteFiles.write(
                    directory.resolve(CapacityKeys.FILE),
                    Stream.of(properties)
                            .map(property -> property.split("=", 2))
                            .collect(Collectors.toMap(sides -> CapacityKeys.PREFIX + sides[0], sides -> sides[1])));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    TestCluster withoutNodes(String... properties) {
        write(properties);
        return TestCluster.in(directory, site).use(new MemoryPlugin(), new CapacityPlugin());
    }

    /** One node of 100 GB and 100 vcores, so that a task is one percent. */
    TestCluster cluster(String... properties) {
        TestCluster cluster = withoutNodes(properties);
        cluster.addNode(gigabytes(100, 100));
        return cluster.settle();
    }
}
