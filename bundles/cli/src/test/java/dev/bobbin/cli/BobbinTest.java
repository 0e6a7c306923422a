package dev.bobbin.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.bobbin.config.SiteFiles;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

/** What a user sees before any daemon is involved. */
class BobbinTest {
    @TempDir
    Path folder;

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            nodse                   | Unknown command 'nodse' (did you mean nodes?)
            nodes --jsno            | Unknown option '--jsno'
            queues extra            | Unexpected argument 'extra'
            kill                    | APP
            kill 12                 | '12' is not an application id
            policy use sheduler x   | scheduler, calculator, placement, ranker
            policy use scheduler    | NAME
            plugin                  | bobbin plugin --help
            explain                 | APP
            fit -n 0                | '0' is not a whole number from 1
            fit -n 2 -n 3           | one -n for each --resources
            fit -n 2 --driver-cores 1 | not with both
            fit --executor-memory 1.5g | such as 1500m or 8g
            fit --driver-memory 512k | not from 1m
            fit --deploy-mode local | neither cluster nor client
            local --nodes two       | --nodes
            local --nodes -1        | from 0 to 64
            local --base-port 65530 | from 1 to 65511
            local --dir a,b         | comma
            """)
    void wrongUsageGetsOneLineAndStatusTwo(String arguments, String message) {
        assertThat(run(arguments.split(" "))).isEqualTo(2);
        assertThat(err.toString()).hasLineCount(1).contains(message, "--help");
        assertThat(out.toString()).isEmpty();
    }

    @Test
    void theCommandsThatTheScriptStartsWithoutAFrameworkNeedNoService() throws IOException {
        String script = Files.readString(Path.of("../../runtime/src/dist/bin/bobbin"));
        String names = script.replaceFirst("(?s).*\\n  ([a-z |]+)\\)\\s+bobbin_launch=plain.*", "$1");
        Map<String, CommandLine> commands =
                Bobbin.commandLine(CommandFactory.FOR_PARSING).getSubcommands();

        assertThat(names.split(" \\| ")).contains("apps").allSatisfy(name -> assertNeedsNoService(commands.get(name)));
    }

    private static void assertNeedsNoService(CommandLine command) {
        assertThat(command.getCommand().getClass().getConstructors())
                .noneMatch(
                        constructor -> List.of(constructor.getParameterTypes()).contains(Supplier.class));
        command.getSubcommands().values().forEach(BobbinTest::assertNeedsNoService);
    }

    @Test
    void everyCommandHasHelp() {
        for (String command : Bobbin.commandLine(new CommandFactory(type -> fail("Asked for " + type)))
                .getSubcommands()
                .keySet()) {
            assertThat(run(command, "--help")).as(command).isZero();
            assertThat(out.toString()).contains("Usage: bobbin " + command);
        }
    }

    @Test
    void optionsGoBeforeOrAfterASubcommand() {
        String missing = folder.resolve("missing").toString();

        assertThat(run("policy", "--conf", missing, "use", "ranker", "spread", "--json"))
                .isEqualTo(1);
        assertThat(run("plugin", "list", "--conf", missing)).isEqualTo(1);
        assertThat(err.toString().lines()).hasSize(2).allMatch(line -> line.contains(missing + " does not exist"));
    }

    @Test
    void aClusterThatIsDownGetsOneLineAndStatusOne() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            SiteFiles.write(
                    folder.resolve("yarn-site.xml"),
                    Map.of("yarn.resourcemanager.webapp.address", "127.0.0.1:" + free.getLocalPort()));
        }

        assertThat(run("apps", "--conf", folder.toString())).isEqualTo(1);
        assertThat(err.toString()).hasLineCount(1).contains("does not answer", folder.toString());
    }

    @Test
    void aMissingJarIsNamed() {
        assertThat(run("plugin", "install", "--conf", folder.toString(), "nowhere.jar"))
                .isEqualTo(1);
        assertThat(err.toString()).isEqualTo("bobbin: nowhere.jar does not exist.\n");
    }

    @Test
    void aLocalClusterOnATakenPortWritesNoConfiguration() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertThat(run("local", "--dir", folder.toString(), "--base-port", "" + taken.getLocalPort()))
                    .isEqualTo(1);
            assertThat(err.toString()).hasLineCount(1).contains("port " + taken.getLocalPort(), "--base-port");
        }
        assertThat(folder.resolve("conf")).doesNotExist();
    }

    private int run(String... arguments) {
        return Bobbin.commandLine(new CommandFactory(type -> fail("Asked for " + type)))
                .setOut(new PrintWriter(out, true))
                .setErr(new PrintWriter(err, true))
                .execute(arguments);
    }
}
