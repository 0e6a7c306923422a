package dev.bobbin.web.rm.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bobbin.testkit.TestCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Checks the console's scripts with the tools that {@code package.json} names. */
class ConsoleSourceTest {
    private static final Path TOOLS = Path.of("node_modules/.bin");

    @BeforeEach
    void requireTools() {
        assumeTrue(Files.isDirectory(TOOLS), "Run 'npm ci' in bundles/web-resourcemanager first");
    }

    @Test
    void theTypesAgreeWithEachOtherAndWithTheRepliesOfTheRoutes(@TempDir Path conf) throws Exception {
        try (ServedManager manager = new ServedManager(conf, TestCluster.in(conf), new FakeHadoop(), Map.of())) {
            Files.writeString(Path.of("target/model.d.ts"), ModelTypes.of(manager.http.json("/api/v1/openapi.json")));
        }
        passes(TOOLS.resolve("tsc").toString());
    }

    @Test
    void theLinterFindsNothing() throws Exception {
        passes(TOOLS.resolve("oxlint").toString(), "--format=unix", "src/main/resources");
    }

    private static void passes(String... command) throws Exception {
        Process tool = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(tool.getInputStream().readAllBytes(), UTF_8);
        assertThat(tool.waitFor()).withFailMessage(output).isZero();
    }
}
