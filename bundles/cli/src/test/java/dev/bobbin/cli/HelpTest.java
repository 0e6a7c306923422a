package dev.bobbin.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class HelpTest {
    private static CommandLine bobbin() {
        return Bobbin.commandLine(new CommandFactory(type -> fail("Nothing runs")));
    }

    private static Stream<CommandLine> below(CommandLine command) {
        return command.getSubcommands().values().stream()
                .flatMap(child -> Stream.concat(Stream.of(child), below(child)));
    }

    @Test
    void everyCommandHasAnExample() {
        assertThat(below(bobbin()))
                .allSatisfy(command -> assertThat(command.getUsageMessage())
                        .contains("Examples:\n  " + command.getCommandSpec().qualifiedName()));
    }

    @Test
    void everyExampleIsAGoodCommandLine() {
        assertThat(Examples.all())
                .allSatisfy(example -> assertThat(bobbin().parseArgs(
                                        example.replaceAll("^bobbin | > .*", "").split(" "))
                                .hasSubcommand())
                        .isTrue());
    }

    @Test
    void bashCompletesACommand(@TempDir Path folder) throws Exception {
        StringWriter script = new StringWriter();
        bobbin().setOut(new PrintWriter(script)).execute("completion");
        Path file = Files.writeString(
                folder.resolve("script"),
                script
                        + "COMP_WORDS=(bobbin policy ro); COMP_CWORD=2; COMP_LINE='bobbin policy ro'; _complete_bobbin; echo ${COMPREPLY[@]}");
        assertThat(new ProcessBuilder("bash", file.toString()).start().getInputStream())
                .hasContent("rollback");
    }

    @ParameterizedTest
    @CsvSource({"4g, 4096", "4 GB, 4096", "4GiB, 4096", "512m, 512", "1t, 1048576", "4G, 3814"})
    void memoryIsReadAsPeopleWriteIt(String size, long megabytes) {
        assertThat(ResourceTypes.DEFAULT.parse("memory=" + size, Resources.NONE))
                .isEqualTo(Resources.of(megabytes, 0));
    }
}
